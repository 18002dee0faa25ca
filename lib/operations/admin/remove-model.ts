import type { Actor } from "../../domain/access.ts";
import { modelRemovalRequest } from "../../domain/model-requests.ts";
import { parseExactly } from "../../domain/parse-request.ts";
import { audit } from "../accounts/audit.ts";
import { requireOperator } from "../accounts/operators.ts";
import type { Context } from "../context.ts";
import { describeChoice, lockChoice } from "../learning/model-choice.ts";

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
