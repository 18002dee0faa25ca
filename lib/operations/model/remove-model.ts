import type { Actor } from "../../domain/access.ts";
import { audit } from "../audit/audit.ts";
import type { Context } from "../context.ts";
import { requireOperator } from "../people/operators.ts";
import { describeChoice, loadChoice } from "./choice.ts";

/** Turns the model off, and erases its key. What organizations have allowed stays. */
export async function removeModel(context: Context, actor: Actor): Promise<void> {
  requireOperator(context, actor);
  await context.db.$transaction(async (tx) => {
    const choice = await loadChoice(tx);
    if (!choice || (await tx.modelChoice.deleteMany()).count === 0) return;
    const details = describeChoice(choice);
    await audit(context, tx, actor, { action: "model.removed", targets: [choice.model], details, place: {} });
  });
}
