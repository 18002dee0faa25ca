import { IbidError } from "../../base/errors.ts";
import type { Actor } from "../../domain/access.ts";
import { guardText } from "../../domain/guard/guard.ts";
import { modelChoiceRequest } from "../../domain/model-requests.ts";
import { parseExactly } from "../../domain/parse-request.ts";
import { audit } from "../accounts/audit.ts";
import { requireOperator } from "../accounts/operators.ts";
import { requireRevision } from "../accounts/settings-revision.ts";
import type { Context } from "../context.ts";
import { describeChoice, loadChoice, lockChoice, revisionOfChoice, THE_CHOICE } from "../learning/model-choice.ts";
import { getModel } from "./get-model.ts";
import { askProvider } from "./list-models.ts";

/** Calls the provider first, so that a wrong URL, key or model fails now and not in a background job. */
export async function chooseModel(context: Context, actor: Actor, input: unknown) {
  requireOperator(context, actor);
  const { model, revision, ...request } = parseExactly(modelChoiceRequest, input);
  guardText("model", model);
  // Also checked before the provider is asked: another save may have replaced the key that this one relies on.
  requireRevision(revision, revisionOfChoice(await loadChoice(context.db)));
  const { apiKey, models } = await askProvider(context, request);
  if (!models.includes(model)) {
    throw new IbidError("invalid_request", "That model is not in the provider's list. List the models, and pick one.");
  }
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
