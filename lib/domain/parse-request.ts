import type { z } from "zod";
import { IbidError } from "../base/errors.ts";

/** The error names each field and what is wrong with it, but never repeats a value. */
export function parseRequest<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  return parseExactly(schema, withoutNulls(input, 4));
}

/** Like `parseRequest`, but keeps nulls. In settings, null clears a value. */
export function parseExactly<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { error: inPlainWords });
  if (result.success) return result.data;
  const issues = result.error.issues.flatMap(innermostIssues);
  const oversized = issues.filter((issue) => issue.code === "custom" && issue.params?.tooLarge);
  const sentences = (oversized.length > 0 ? oversized : issues).slice(0, 5).map((issue) => {
    const field = issue.path.length > 0 ? `"${issue.path.join(".")}"` : "The request";
    return /^[a-z]/.test(issue.message) ? `${field} ${issue.message}.` : `${field}: ${issue.message}.`;
  });
  throw new IbidError(oversized.length > 0 ? "too_large" : "invalid_request", sentences.join(" "));
}

const typeNames: Record<string, string> = {
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
};

const oneOf = (values: unknown[]) =>
  `must be ${new Intl.ListFormat("en-US", { type: "disjunction" }).format(values.map(String))}`;

/** For the issues that have no message in their schema. Zod's own speak of discriminators and inputs. */
function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined && issue.code !== "custom") return "is missing";
  if (issue.code === "invalid_type") return `must be ${typeNames[issue.expected] ?? `a ${issue.expected}`}`;
  if (issue.code === "invalid_value") return oneOf(issue.values);
  if (issue.code === "invalid_union") return Array.isArray(issue.options) ? oneOf(issue.options) : "has no known form";
  if (issue.code !== "too_big" && issue.code !== "too_small") return undefined;
  const unit = { string: " characters", array: " entries" }[issue.origin as string] ?? "";
  const bound = issue.code === "too_big" ? `at most ${issue.maximum}` : `at least ${issue.minimum}`;
  return issue.inclusive === false ? undefined : `must ${unit ? "have" : "be"} ${bound}${unit}`;
}

/** Many clients write null for a field that they leave out. */
function withoutNulls(value: unknown, depth: number): unknown {
  if (depth === 0 || typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth - 1));
  const present = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(present.map(([name, field]) => [name, withoutNulls(field, depth - 1)]));
}

/** Of a union's branches, reports the one that had the right type. */
function innermostIssues(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== "invalid_union") return [issue];
  const rightType = issue.errors.find(
    (branch) => !branch.some((inner) => inner.code === "invalid_type" && inner.path.length === 0),
  );
  if (!rightType) return [issue];
  return rightType.flatMap((inner) => innermostIssues({ ...inner, path: [...issue.path, ...inner.path] }));
}
