import { IbidError } from "../../base/errors.ts";
import type { Actor } from "../../domain/access.ts";
import { guardText } from "../../domain/guard/guard.ts";
import { type ModelListRequest, modelListRequest } from "../../domain/model-requests.ts";
import { parseExactly } from "../../domain/parse-request.ts";
import { listProviderModels } from "../../llm/list-models.ts";
import { ModelError } from "../../llm/provider.ts";
import { requireOperator } from "../accounts/operators.ts";
import type { Context } from "../context.ts";
import { loadChoice, openKey } from "../learning/model-choice.ts";

export async function listModels(context: Context, actor: Actor, input: unknown): Promise<{ models: string[] }> {
  requireOperator(context, actor);
  const { models } = await askProvider(context, parseExactly(modelListRequest, input));
  return { models };
}

/** The provider's model ids, and the API key that it accepted. */
export async function askProvider(context: Context, request: ModelListRequest) {
  guardText("URL", request.baseUrl);
  try {
    const apiKey = request.apiKey === undefined ? await savedKeyFor(context, request) : request.apiKey;
    return { apiKey, models: await listProviderModels({ ...request, apiKey }, context.model.timeoutMs) };
  } catch (error) {
    throw error instanceof ModelError ? new IbidError("invalid_request", error.message) : error;
  }
}

/** The saved key goes only to the URL that it was saved for, or any URL could be named to capture it. */
async function savedKeyFor(context: Context, { provider, baseUrl }: ModelListRequest): Promise<string | null> {
  const saved = await loadChoice(context.db);
  return saved?.provider === provider && saved.baseUrl === baseUrl ? openKey(context, saved) : null;
}
