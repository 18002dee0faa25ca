import { compareStatements } from "../../search/compare.ts";

export function restates(a: string, b: string): boolean {
  return compareStatements({ text: a, globs: [] }, { text: b, globs: [] }) === "rewording";
}
