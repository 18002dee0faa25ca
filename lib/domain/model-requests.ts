import { z } from "zod";
import { revision } from "./admin-requests.ts";
import { characters, matching, notEmpty } from "./fields.ts";

export const modelProviders = ["anthropic", "openai-compatible"] as const;
export type ModelProvider = (typeof modelProviders)[number];

/** Normalized, since a saved key is tied to it. It is shown and audited, so it must hold no credentials. */
const baseUrl = z
  .url({ protocol: /^https?$/, abort: true, error: "must be an http or https URL, such as http://localhost:11434/v1" })
  .max(500, "must have at most 500 characters")
  .refine((url) => /^https?:\/\/[^/@?#]+(?:\/[^?#]*)?$/i.test(url), "must have no user name, password, ? or #")
  .transform((url) => new URL(url).href.replace(/(?<!\/)\/+$/, ""));

const apiKey = z
  .string()
  .trim()
  .regex(/^[!-~]{1,4000}$/, "must be the key alone, in ASCII and without spaces")
  .nullable()
  .optional()
  .describe("If absent, the key that was saved for this provider and URL, if any. Null for none.");

export const modelId = matching(characters(200).min(1, notEmpty), /^\P{Cc}*$/u, "has a control character");

export const modelListRequest = z.strictObject({ provider: z.enum(modelProviders), baseUrl, apiKey });

export const modelChoiceRequest = modelListRequest.extend({ model: modelId, revision: revision.optional() });

export const modelRemovalRequest = z.strictObject({ revision: revision.optional() });

export type ModelListRequest = z.output<typeof modelListRequest>;
