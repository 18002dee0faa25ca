import { z } from "zod";
import { tokenScopes } from "./access.ts";
import { characters, count, notEmpty } from "./fields.ts";
import { limits } from "./limits.ts";
import { surface } from "./requests.ts";

/** Strict, or a misspelled `readOnly` would give a wider token than was meant. */
export const tokenRequest = z
  .strictObject({
    name: characters(limits.subjectCharacters).min(1, notEmpty),
    scope: z
      .enum(tokenScopes, 'must be "memory" or "admin"')
      .default("memory")
      .describe("`admin` can also approve, change settings, delete in bulk and manage tokens."),
    readOnly: z.boolean().default(false),
    surface: surface.optional(),
    expiresInDays: count(3660).optional(),
  })
  .refine((request) => request.scope === "memory" || !request.surface, {
    path: ["scope"],
    error: 'must be "memory" for a token that is bound to a surface',
  });
