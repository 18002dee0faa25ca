import { IbidError } from "../../base/errors.ts";
import type { EditRequest } from "../requests.ts";
import { hasControlToken, hasHiddenCharacter } from "./hidden-text.ts";
import { findPersonalData } from "./personal-data.ts";
import { findSecrets } from "./secrets.ts";
import { matchesSensitiveGlob } from "./sensitive-globs.ts";
import { isSensitivePath } from "./sensitive-paths.ts";

const activity = "(?:debugging|investigating|working on|looking (?:at|into)|fixing|waiting (?:for|on))";
const speaker = "(?:i am|i'm|we are|we're|(?:the )?user is)";

/** Only how a note begins counts: "when we are fixing a bug, add a test" is a lasting rule. */
const shortLived = [
  new RegExp(`^(?:currently|right now|today|still),? (?:${speaker} )?${activity}\\b`, "i"),
  new RegExp(`^${speaker} (?:currently |now |still )?${activity}\\b`, "i"),
  /\bcurrently (?:debugging|investigating|working on|fixing) (?:issue |bug |pr )?#\d+/i,
  /\b(?:just|only) for this (?:session|task|conversation|chat)\b/i,
  /\bfor this (?:session|task|conversation|chat) only\b/i,
  /^(?:wip|todo|note to self):/i,
];

/** Refuses what must never be stored. The error names the field and the kind, and never repeats the value. */
export function guardText(field: string, text: string | undefined): void {
  if (!text) return;
  if (hasHiddenCharacter(text)) {
    throw new IbidError("control_token", `The ${field} has invisible or direction-changing characters. Remove them.`);
  }
  if (hasControlToken(text)) {
    throw new IbidError("control_token", `The ${field} has a model control token. Describe it in words instead.`);
  }
  const folded = text.normalize("NFKC");
  const [secret] = findSecrets(folded);
  if (secret) {
    throw new IbidError(
      "secret_detected",
      `The ${field} holds ${secret.kind}. Say where the value comes from instead, and revoke it if it is real.`,
    );
  }
  const personalData = findPersonalData(folded);
  if (personalData) throw new IbidError("sensitive_data", `The ${field} holds ${personalData}. Remove it.`);
}

export function guardPath(path: string, ownGlobs: string[] = []): void {
  if (isSensitivePath(path)) {
    throw new IbidError(
      "sensitive_path",
      "A citation names an environment or key file, which may hold secrets. Cite the code that reads it instead.",
    );
  }
  if (matchesSensitiveGlob(path, ownGlobs)) {
    throw new IbidError(
      "sensitive_path",
      "A citation names a file that the organization has marked as sensitive. Cite another.",
    );
  }
}

/** Every field of a store or an edit, but for snippets: a secret in code is masked, not refused. */
export function guardMemory(request: EditRequest): void {
  guardText("fact", request.fact);
  guardText("subject", request.subject);
  guardText("reason", request.reason);
  guardText("ref", request.ref);
  for (const glob of request.paths ?? []) guardText("list of paths", glob);
  for (const value of Object.values(request.source ?? {})) guardText("source", value);
  for (const citation of [request.citations ?? []].flat()) {
    if (typeof citation === "string") guardText("citation", citation);
    else if (citation.type === "text") guardText("citation", citation.text);
    else if (citation.type === "file") for (const value of [citation.path, citation.note]) guardText("citation", value);
  }
  if (shortLived.some((pattern) => pattern.test(request.fact?.replaceAll("’", "'") ?? ""))) {
    throw new IbidError(
      "not_durable",
      "The fact is about work in progress. Store only what will hold for later tasks.",
    );
  }
}
