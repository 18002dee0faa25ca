import { capitalize } from "./format.ts";

/** The fields whose label is not just their name in words. */
const labels = new Map([
  ["apiKey", "Key"],
  ["baseUrl", "URL"],
  ["checkConclusion", "The check's conclusion"],
  ["delivered", "Use"],
  ["expiresInDays", "Expires"],
  ["ids", "Selection"],
  ["into", "Repository"],
  ["paths", "Applies to"],
  ["pulls", "Merged pull requests"],
  ["q", "Search"],
  ["ref", "Branch"],
  ["retentionDays", "Retention"],
  ["user", "Person"],
  ["verification", "Verdict"],
]);

/** An operation's error names a field in quotes, at the start of a sentence. */
const FIELD = /(?<=^|\. )"([a-z][A-Za-z]{0,40})(?:\.(\d{1,9}))?(?:\.[\w.-]{1,100})?"/g;
const MAX_SHOWN = 60;

/** Rewrites an API's error for a page: a field gets its label, and a list's entry its value. */
export function labelFields(apiMessage: string, inputs: unknown[] = []) {
  const request: Record<string, unknown> = Object.assign({}, ...inputs.filter((input) => typeof input === "object"));
  const used: Record<string, string> = {};
  if (apiMessage.startsWith('"cursor"'))
    return { message: "This page of the list is not known. Start from the first." };
  const message = apiMessage.replace(FIELD, (_, name: string, index: string | undefined) => {
    const label = labels.get(name) ?? capitalize(name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
    used[name] = label;
    if (index === undefined) return `"${label}"`;
    const list = request[name];
    const entry: unknown = Array.isArray(list) ? list[Number(index)] : undefined;
    if (typeof entry !== "string" || !entry.trim()) return `Entry ${Number(index) + 1} of "${label}"`;
    return `“${entry.length > MAX_SHOWN ? `${entry.slice(0, MAX_SHOWN)}…` : entry}” in "${label}"`;
  });
  return { message, labels: used };
}
