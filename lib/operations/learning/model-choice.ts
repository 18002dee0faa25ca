import { takeAdvisoryLock } from "../../db/advisory-lock.ts";
import type { Tx } from "../../db/database.ts";
import type { ModelChoice } from "../../db/generated/client.ts";
import type { ModelProvider } from "../../domain/model-requests.ts";
import { ModelError } from "../../llm/provider.ts";
import { requireRevision, revisionOf } from "../accounts/settings-revision.ts";
import type { Context } from "../context.ts";

export type Choice = ModelChoice & { provider: ModelProvider };

export const THE_CHOICE = { id: 1 };

export async function loadChoice(db: Tx): Promise<Choice | null> {
  return (await db.modelChoice.findUnique({ where: THE_CHOICE })) as Choice | null;
}

/** `chosenAt` stands for the key, which must not be guessable from a hash. */
export function revisionOfChoice(choice: Choice | null): string {
  return revisionOf(choice && [describeChoice(choice), choice.chosenAt]);
}

/** Loads the choice for a change. The lock is an advisory one, since there may be no row. */
export async function lockChoice(tx: Tx, revision: string | undefined): Promise<Choice | null> {
  await takeAdvisoryLock(tx, "model choice");
  const choice = await loadChoice(tx);
  requireRevision(revision, revisionOfChoice(choice));
  return choice;
}

export function openKey(context: Context, { sealedKey }: Choice): string | null {
  try {
    return sealedKey && context.keyring.open(sealedKey);
  } catch {
    throw new ModelError("The saved key cannot be read, since IBID_SECRET has changed. Enter the key again.");
  }
}

/** The fields that may be shown or audited. The API key is reduced to `hasKey`. */
export function describeChoice({ provider, baseUrl, model, sealedKey }: Choice) {
  return { provider, baseUrl, model, hasKey: sealedKey !== null };
}
