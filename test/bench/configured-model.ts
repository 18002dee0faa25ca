import { loadConfig } from "../../lib/base/config.ts";
import { folderSecret, lockFolder } from "../../lib/base/data-folder.ts";
import { createLog } from "../../lib/base/log.ts";
import { openDatabase } from "../../lib/db/database.ts";
import { loadKeyring } from "../../lib/db/stored-keys.ts";
import { complete } from "../../lib/llm/complete.ts";
import { loadChoice } from "../../lib/operations/learning/model-choice.ts";

const TIMEOUT_MS = 120_000;

/** Asks the model that the operator has chosen, on the server whose settings are in the environment. */
export async function configuredModel() {
  const config = loadConfig(process.env);
  const log = createLog("error");
  // Only one process can open the embedded database.
  const unlock = config.databaseUrl ? null : await lockFolder(config.dataDir);
  const database = await openDatabase(config, log);
  try {
    const choice = await loadChoice(database.db);
    if (!choice) throw new Error("This server has no model. Choose one at /admin, or leave out --model.");
    const keyring = await loadKeyring(database.pool, config.secret ?? (await folderSecret(config.dataDir)), log);
    const provider = { ...choice, apiKey: choice.sealedKey && keyring.open(choice.sealedKey) };
    return { name: choice.model, ask: (prompt) => complete(provider, choice.model, prompt, TIMEOUT_MS) };
  } finally {
    await database.close();
    await unlock?.();
  }
}
