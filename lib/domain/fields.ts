import { z } from "zod";
import { formatBytes, limits } from "./limits.ts";

// Field schemas for requests. OpenAPI cannot see a refinement, so `meta` repeats its limit.

const pastLimit = (limit: string) => ({ error: `is past the limit of ${limit}`, params: { tooLarge: true } });

const unicode = z.string().refine((value) => value.isWellFormed(), "is not valid Unicode");

/** Limits the length in code points, so an emoji counts as one although it takes two UTF-16 units. */
export const characters = (max: number) =>
  unicode
    .trim()
    .refine(
      (value) => value.length <= max || (value.length <= 2 * max && [...value].length <= max),
      pastLimit(`${max.toLocaleString("en-US")} characters`),
    )
    .meta({ maxLength: max });

export const bytes = (max: number) =>
  unicode
    .refine((value) => Buffer.byteLength(value) <= max, pastLimit(formatBytes(max)))
    .meta({ maxLength: max, description: `At most ${formatBytes(max)} in UTF-8.` });

/** Checks the length first, so that the items of an oversized list are never validated. */
export const listOf = <Item extends z.ZodType>(item: Item, max: number) =>
  z
    .preprocess((items, context) => {
      if (Array.isArray(items) && items.length > max) {
        const message = `is past the limit of ${max.toLocaleString("en-US")} entries`;
        context.addIssue({ code: "custom", message, params: { tooLarge: true } });
      }
      return items;
    }, z.array(item))
    .meta({ maxItems: max });

/** For a pattern with flags, which the OpenAPI generator would publish as part of the pattern. */
export const matching = (schema: z.ZodString, pattern: RegExp, message: string) =>
  schema.regex(pattern, message).meta({ pattern: pattern.source });

export const withoutNul = (schema: z.ZodString) =>
  schema.refine((value) => !value.includes("\0"), "has a NUL character");

export const notEmpty = "must not be empty";
export const path = characters(limits.pathCharacters).min(1, notEmpty);
export const ref = withoutNul(characters(255).min(1, notEmpty));

/** A number in a JSON body or in a query string. */
export const count = (max: number) =>
  z.preprocess(
    (value) => (typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value),
    z
      .int("must be a whole number")
      .min(1, "must be at least 1")
      .refine((value) => value <= max, pastLimit(max.toLocaleString("en-US")))
      .meta({ maximum: max }),
  );

export const repositoryName = z.string().regex(/^[^/\s\0]+\/[^/\s\0]+$/, "must be written owner/name");

export const sessionId = withoutNul(characters(200).min(1, notEmpty));

export const login = z
  .string()
  .trim()
  .regex(/^@?[\w.-]{1,100}$/, "must be a login on GitHub")
  .overwrite((written) => written.replace("@", ""));

const idPattern = /^[\w-]{1,64}$/;

export const memoryId = z.string().regex(idPattern, "must be a memory's id");

/** A malformed id cannot exist, so it need not be looked up. */
export function isId(text: string): boolean {
  return idPattern.test(text);
}

/** The hashes of the code that a re-check was about. */
export const answerState = listOf(
  z.string().regex(/^(?:[0-9a-f]{12}){1,2}$/, "must be a hash from a re-check"),
  100,
).refine((state) => state.length > 0, notEmpty);
