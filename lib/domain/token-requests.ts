import { z } from "zod";
import { tokenScopes } from "./access.ts";
import { characters, count, notEmpty } from "./fields.ts";
import { limits } from "./limits.ts";
import { surface } from "./requests.ts";

/** Strict, or a misspelled `readOnly` would give a wider token than was meant. */
export const tokenRequest = z.strictObject({
  name: characters(limits.subjectCharacters).min(1, notEmpty),
  scope: z.enum(tokenScopes).optional(),
  readOnly: z.boolean().optional(),
  surface: surface.optional(),
  expiresInDays: count(3660).optional(),
});
