import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const FILE = new URL("../support/hook-inputs.json", import.meta.url);

/** With RECORD_HOOK_INPUTS=1, saves what a client gave its hooks, for tests that run without the client. */
export function keepHookInputs(name, scene, inputs, root) {
  if (!process.env.RECORD_HOOK_INPUTS) return;
  const scratch = dirname(root);
  // Claude Code names a folder after the path, with dashes.
  const neutral = JSON.stringify(inputs)
    .replaceAll(`${scratch}/home`, "/home/user")
    .replaceAll(scratch, "/home/user")
    .replaceAll(scratch.replace(/\W/g, "-"), "-home-user");
  const kept = existsSync(FILE) ? JSON.parse(readFileSync(FILE, "utf8")) : {};
  kept[name] = { ...kept[name], [scene]: JSON.parse(neutral) };
  writeFileSync(FILE, `${JSON.stringify(kept, null, 2)}\n`);
}
