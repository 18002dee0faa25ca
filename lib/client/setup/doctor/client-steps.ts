import { dirname, join, resolve, sep } from "node:path";
import { orUndefined } from "../../../base/or-undefined.ts";
import type { AgentName } from "../../../domain/agent-names.ts";
import { runs } from "../entries.ts";
import { readArray, readObject } from "../json-settings.ts";
import { SettingsFiles } from "../settings-files.ts";
import { readTable } from "../toml-settings.ts";
import { userFolders } from "../user-folders.ts";

interface Setup {
  root: string;
  /** Where `doctor` runs, as the agent probably will. */
  folder: string;
  /** Set up in the person's own settings, and not the repository's. */
  user: boolean;
  hooksFile: string;
}

/** What a person must still do in the client itself. Trust is only read: granting it is theirs to decide. */
export function clientSteps(name: AgentName, { root, folder, user, hooksFile }: Setup) {
  const folders = userFolders();
  const open = (...path: string[]) => new SettingsFiles(root).open(join(...path));
  const holdsRoot = (path: unknown) => typeof path === "string" && (root + sep).startsWith(join(path, sep));
  const missing: string[] = [];
  const requireTrust = (client: string, isTrusted: () => boolean) => {
    if (!orUndefined(isTrusted)) missing.push(`This folder is not trusted: start \`${client}\` here, and trust it.`);
  };
  let note = "";

  if (name === "claude-code") {
    if (!user && folder !== root)
      missing.push("In a subfolder it runs no project hook: start it at the root, or run `ibid init --user`.");
    note = "With `claude -p`, pass `--allowedTools mcp__ibid`.";
  } else if (name === "codex") {
    const table = (key: string) => readTable(open(folders.codex, "config.toml"), key);
    const isTrusted = ([path, project]: [string, unknown]) =>
      holdsRoot(path) && Object(project).trust_level === "trusted";
    if (!user) requireTrust("codex", () => Object.entries(table("projects")).some(isTrusted));
    // Codex keeps its trust in each hook under the key FILE:snake_case_event:GROUP:HOOK.
    const file = open(resolve(root, hooksFile));
    const reviewed = orUndefined(() => Object.keys(table("hooks").state ?? {})) ?? [];
    const isReviewed = (event: string) => {
      const group = readArray(file, ["hooks", event]).findIndex((hook) => runs("context", hook));
      const start = `${file.path}:${event.replace(/\B[A-Z]/g, "_$&").toLowerCase()}:${group}:`;
      return group < 0 || reviewed.some((key) => key.startsWith(start));
    };
    if (!Object.keys(readObject(file, ["hooks"])).every(isReviewed))
      missing.push("Its hooks are not trusted: review them with /hooks in Codex.");
  } else if (name === "gemini") {
    requireTrust("gemini", () => {
      if (readObject(open(folders.gemini, "settings.json"), ["security", "folderTrust"]).enabled === false) return true;
      // The rule with the longest path decides.
      const [rule] = Object.entries(readObject(open(folders.gemini, "trustedFolders.json"), []))
        .filter(([path, level]) => holdsRoot(level === "TRUST_PARENT" ? dirname(path) : path))
        .sort(([one], [other]) => other.length - one.length);
      return rule !== undefined && rule[1] !== "DO_NOT_TRUST";
    });
    note = "With `gemini -p`, pass `--approval-mode yolo`, or set `trust` on the server.";
  } else if (name === "copilot-cli") {
    if (!user)
      requireTrust("copilot", () =>
        readArray(open(folders.copilot, "config.json"), ["trustedFolders"]).some(holdsRoot),
      );
    note = "With `copilot -p`, pass `--allow-tool ibid`.";
  }
  return { missing, note };
}
