import { loadConfig } from "../base/config.ts";
import { startPages } from "../server/pages.ts";
import { startServer } from "../server/start-server.ts";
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
  if (config.missing.length > 0) {
    const what = config.app ? "Nobody can sign in yet" : "No GitHub App is configured yet";
    console.error(`${what}. Missing: ${config.missing.join(", ")}. See docs/setup.md, or try \`npm run demo\`.`);
  }
  process.stdout.write(`Ibid is running at ${server.url}\n`);
}
