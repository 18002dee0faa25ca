import { IbidError } from "../base/errors.ts";
import { readSettings } from "./settings.ts";

/** Passed by the commands that agents start automatically, which are off in CI unless enabled. */
export interface Unattended {
  enableMemory?: boolean;
}

const isSet = (value = "") => !/^(?:0|false|no|)$/i.test(value);

/** Why memory is off on this machine and how to turn it on; null if it is on. */
export function whyMemoryIsOff(unattended?: Unattended): string | null {
  if (readSettings().off) return "Memory is turned off on this machine. Its user can change that with `ibid on`.";
  const { CI, IBID_ENABLE_MEMORY } = process.env;
  if (!unattended || !isSet(CI) || unattended.enableMemory || isSet(IBID_ENABLE_MEMORY)) return null;
  return "Memory is off where CI is set. Pass --enable-memory, or set IBID_ENABLE_MEMORY=1.";
}

export function requireMemoryOn(unattended?: Unattended): void {
  const reason = whyMemoryIsOff(unattended);
  if (reason) throw new IbidError("policy_blocked", reason, { blockedBy: "client" });
}
