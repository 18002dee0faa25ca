import { realpathSync, statSync } from "node:fs";
import { localGit } from "../../local-git.ts";
import { type Connection, readSettings, settingsFile } from "../../settings.ts";
import { whyMemoryIsOff } from "../../switch.ts";
import type { Workspace } from "../../workspace.ts";
import { findIbidOnPath, INSTALL_ADVICE, ownProgram } from "../own-command.ts";
import { type Finding, failed, ok, warning } from "./finding.ts";

export function checkSwitch(enableMemory: boolean): Finding {
  const reason = whyMemoryIsOff({ enableMemory });
  return reason ? failed(reason) : ok("Memory is on.");
}

export function checkSignIn({ url }: Connection): Finding {
  const file = settingsFile();
  const mode = statSync(file, { throwIfNoEntry: false })?.mode ?? 0;
  if (process.platform !== "win32" && mode & 0o077 && readSettings().token)
    return failed(`Others can open the saved token. Run \`chmod 600 "${file}"\`, then \`ibid login\` for a new one.`);
  return ok(process.env.IBID_TOKEN?.trim() ? `IBID_TOKEN, for ${url}.` : `Saved for ${url}, readable by you only.`);
}

export async function checkRepository(workspace: Workspace | null): Promise<Finding> {
  if (!workspace) {
    const hasGit = await localGit(".", ["--version"]);
    return failed(
      hasGit ? "This folder is in no git work tree. Go to your repository." : "git is missing. Install it.",
    );
  }
  const { repository, upstream, branch } = workspace;
  if (!repository && upstream)
    return failed(`This branch does not push to GitHub, so nothing can be stored. Set IBID_REPOSITORY=${upstream}.`);
  if (!repository) return failed("No remote names a repository on GitHub. Run `git remote add origin URL`.");
  return ok(`${repository}${upstream ? `, a fork of ${upstream}` : ""}, on ${branch ?? "a detached head"}.`);
}

/** The program on the PATH is never run, since it could be anything. */
export function checkPath(): Finding {
  const found = findIbidOnPath();
  if (!found) return failed(`Agents run \`ibid\`, which is not on the PATH. ${INSTALL_ADVICE}`);
  if (realpathSync(found) === realpathSync(ownProgram())) return ok(`Agents will run ${found}.`);
  return warning(
    `Agents will run ${found}, a wrapper or another installation. Run its own \`ibid doctor\` to test it.`,
  );
}
