import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorCodeOf } from "../../base/errors.ts";
import { sha256 } from "../../base/keyring.ts";
import { homeFolder } from "../settings.ts";
import type { HookEvent } from "./event.ts";

/** A marker file is valid in its own period and the next. Its name includes the period, so none is replaced in a race. */
const PERIOD_MS = 4000;

/** True only for a start's first hook, since VS Code and Copilot CLI run Claude Code's hooks as well as their own. */
export function claimStart({ session, source = "" }: HookEvent): boolean {
  if (!session) return true;
  // Agents name a fresh start differently, but agree on these values.
  const occasion = ["resume", "compact", "clear"].includes(source) ? source : "";
  const key = sha256(JSON.stringify([session, occasion]));
  const folder = join(homeFolder(), "injected");
  const period = Math.floor(Date.now() / PERIOD_MS);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(folder)) {
      if (Number.parseInt(name, 10) < period - 1) rmSync(join(folder, name), { force: true });
    }
    if (existsSync(join(folder, `${period - 1}-${key}`))) return false;
    writeFileSync(join(folder, `${period}-${key}`), "", { flag: "wx" });
    return true;
  } catch (error) {
    // If the marker cannot be written, injecting twice is better than never.
    return errorCodeOf(error) !== "EEXIST" || !existsSync(join(folder, `${period}-${key}`));
  }
}
