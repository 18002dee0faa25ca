import type { Actor } from "../../domain/access.ts";
import { requireOperator } from "../accounts/operators.ts";
import type { Context } from "../context.ts";
import { describeChoice, loadChoice, revisionOfChoice } from "../learning/model-choice.ts";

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
