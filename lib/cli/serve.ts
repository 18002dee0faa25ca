import { loadConfig } from "../base/config.ts";
import { startPages } from "../server/pages.ts";
import { startServer } from "../server/start-server.ts";
import { printNotice } from "./output.ts";
import { closeOnSignal } from "./shutdown.ts";

export async function serve(options: { port?: number; host?: string; dataDir?: string }): Promise<void> {
  const { env } = process;
  const config = loadConfig({
    ...env,
    PORT: options.port?.toString() ?? env.PORT,
    HOST: options.host ?? env.HOST,
    IBID_DATA_DIR: options.dataDir ?? env.IBID_DATA_DIR,
  });
  const server = await startServer(config, { startPages });
  closeOnSignal(server.close);
  const { url, setupUrl, missing } = server;
  const names = missing.join(", ");
  if (setupUrl) printNotice(`No GitHub App is configured yet. Open the link below, or set ${names}.`);
  else if (names) printNotice(`Nobody can sign in yet. Missing: ${names}. See docs/getting-started/setup.md.`);
  const offer = setupUrl
    ? `Create its GitHub App with this one-time link, and share it with nobody:\n\n  ${setupUrl}\n\n`
    : "";
  process.stdout.write(`Ibid is running at ${url}\n${offer}`);
}
