import type { Tx } from "../../db/database.ts";
import type { ModelChoice } from "../../db/generated/client.ts";
import type { ModelProvider } from "../../domain/model-requests.ts";
import { ModelFault } from "../../model/provider.ts";
import type { Context } from "../context.ts";

export type Choice = ModelChoice & { provider: ModelProvider };

export const THE_CHOICE = { id: 1 };

export async function loadChoice(db: Tx): Promise<Choice | null> {
  return (await db.modelChoice.findUnique({ where: THE_CHOICE })) as Choice | null;
}

export function openKey(context: Context, { sealedKey }: Choice): string | null {
  try {
    return sealedKey && context.keyring.open(sealedKey);
  } catch {
    throw new ModelFault("The saved key cannot be read, since IBID_SECRET has changed. Enter the key again.");
  }
}

/** All that may be shown or audited: of the key, only whether there is one. */
export function describeChoice({ provider, baseUrl, model, sealedKey }: Choice) {
  return { provider, baseUrl, model, hasKey: sealedKey !== null };
}
