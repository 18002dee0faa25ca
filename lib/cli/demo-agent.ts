import { mkdir, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { ownProgram } from "../client/setup/own-command.ts";

/** A folder that `--repo` named, and its copy in the demo. */
export type Checkout = Record<"path" | "repository", string>;

/** Makes a folder for the PATH, since agents' settings run `ibid` by name. */
export async function linkProgram(folder: string): Promise<string> {
  await mkdir(folder, { recursive: true });
  await rm(join(folder, "ibid"), { force: true });
  // Windows lets few people make links, and the rest of the demo works without this one.
  await symlink(ownProgram(), join(folder, "ibid")).catch(() => undefined);
  return folder;
}

const quoted = (path: string) => `'${path.replaceAll("'", "'\\''")}'`;

/** Only variables point at the demo, so the checkout, its remotes and a saved sign-in stay as they are. */
export function agentSteps({ url, bin }: { url: string; bin: string }, token: string, { path, repository }: Checkout) {
  return `
Use ${repository} from your checkout, as writer. In another terminal:
  cd ${quoted(path)}
  export PATH=${quoted(bin)}:"$PATH"
  export IBID_URL=${url} IBID_REPOSITORY=${repository}
  export IBID_TOKEN=${token}
  ibid recall
Then run \`ibid init --user\`, which changes only your own agent settings, and start your agent in that terminal.
`;
}
