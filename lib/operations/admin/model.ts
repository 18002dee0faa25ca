import { IbidError } from "../../base/errors.ts";
import type { Actor } from "../../domain/access.ts";
import { guardText } from "../../domain/guard/guard.ts";
import {
  type ModelListRequest,
  modelChoiceRequest,
  modelListRequest,
  modelRemovalRequest,
} from "../../domain/model-requests.ts";
import { parseExactly } from "../../domain/parse-request.ts";
import { complete } from "../../llm/complete.ts";
import { listProviderModels } from "../../llm/list-models.ts";
import { ModelError, type Provider } from "../../llm/provider.ts";
import { audit } from "../accounts/audit.ts";
import { requireOperator } from "../accounts/operators.ts";
import { requireRevision } from "../accounts/settings-revision.ts";
import type { Context } from "../context.ts";
import {
  describeChoice,
  loadChoice,
  lockChoice,
  openKey,
  revisionOfChoice,
  THE_CHOICE,
} from "../learning/model-choice.ts";

/** The operator's choice, and how this process's last call to it went. */
export async function getModel(context: Context, actor: Actor) {
  requireOperator(context, actor);
  const choice = await loadChoice(context.db);
  return {
    choice: choice && { ...describeChoice(choice), chosenAt: choice.chosenAt },
    revision: revisionOfChoice(choice),
    lastCall: choice && context.model.health.lastCall(choice.chosenAt),
    restsUntil: choice && context.model.health.restsUntil(choice.chosenAt),
  };
}

export async function listModels(context: Context, actor: Actor, input: unknown): Promise<{ models: string[] }> {
  requireOperator(context, actor);
  const { models } = await askProvider(context, parseExactly(modelListRequest, input));
  return { models };
}

/** The provider's model ids, and the API key that it accepted. */
async function askProvider(context: Context, request: ModelListRequest) {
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

/** Azure OpenAI is called by the name of a deployment, which its list does not have. */
async function testUnlisted(context: Context, provider: Provider, model: string): Promise<void> {
  try {
    await complete(provider, model, { system: "Answer with the word OK.", user: "{}" }, context.model.timeoutMs);
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    const detail = `That model is not in the provider's list, and a test request failed. ${error.message}`;
    throw new IbidError("invalid_request", detail);
  }
}

/** Calls the provider first, so that a wrong URL, key or model fails now and not in a background job. */
export async function chooseModel(context: Context, actor: Actor, input: unknown) {
  requireOperator(context, actor);
  const { model, revision, ...request } = parseExactly(modelChoiceRequest, input);
  guardText("model", model);
  // Also checked before the provider is asked: another save may have replaced the key that this one relies on.
  requireRevision(revision, revisionOfChoice(await loadChoice(context.db)));
  const { apiKey, models } = await askProvider(context, request);
  if (!models.includes(model)) await testUnlisted(context, { ...request, apiKey }, model);
  const { provider, baseUrl } = request;
  const sealedKey = apiKey ? context.keyring.seal(apiKey) : null;
  const choice = { ...THE_CHOICE, provider, baseUrl, model, sealedKey, chosenAt: context.clock.now() };
  await context.db.$transaction(async (tx) => {
    await lockChoice(tx, revision);
    await tx.modelChoice.upsert({ where: THE_CHOICE, create: choice, update: choice });
    const details = { ...describeChoice(choice), newKey: Boolean(request.apiKey) };
    await audit(context, tx, actor, { action: "model.chosen", targets: [model], details, place: {} });
  });
  return getModel(context, actor);
}

/** Turns the model off and deletes its key. Organizations keep their `model` setting. */
export async function removeModel(context: Context, actor: Actor, input: unknown = {}): Promise<void> {
  requireOperator(context, actor);
  const { revision } = parseExactly(modelRemovalRequest, input);
  await context.db.$transaction(async (tx) => {
    const choice = await lockChoice(tx, revision);
    if (!choice) return;
    await tx.modelChoice.deleteMany();
    const details = describeChoice(choice);
    await audit(context, tx, actor, { action: "model.removed", targets: [choice.model], details, place: {} });
  });
}
