import { type ErrorCode, IbidError } from "../../base/errors.ts";
import { normalize } from "../../base/normalize.ts";
import type { EditRequest } from "../requests.ts";
import { controlTokenIndex, hiddenCharacterIndex } from "./hidden-text.ts";
import { findPersonalData } from "./personal-data.ts";
import { findSecrets } from "./secrets.ts";
import { matchesSensitiveGlob, type PathKind } from "./sensitive-globs.ts";
import { isSensitivePath } from "./sensitive-paths.ts";
import { isWorkInProgress } from "./work-in-progress.ts";

export interface Refusal {
  error: IbidError;
  /** Counted from 1. */
  line: number;
}

/** Checks whether a text may be stored. The error names the field and the kind of problem, and never repeats the value. */
export function findRefusal(field: string, text: string): Refusal | undefined {
  const refusal = (code: ErrorCode, detail: string, searched: string, index: number) => ({
    error: new IbidError(code, `The ${field} ${detail}`),
    line: searched.slice(0, index).split("\n").length,
  });
  const hidden = hiddenCharacterIndex(text);
  if (hidden >= 0) {
    return refusal("control_token", "has invisible or direction-changing characters. Remove them.", text, hidden);
  }
  const folded = normalize(text, "NFKC");
  const token = controlTokenIndex(folded);
  if (token >= 0) {
    return refusal("control_token", "has a model control token. Describe it in words instead.", folded, token);
  }
  const [secret] = findSecrets(folded);
  if (secret) {
    const detail = `holds ${secret.kind}. Say where the value comes from instead, and revoke it if it is real.`;
    return refusal("secret_detected", detail, folded, secret.start);
  }
  const [number] = findPersonalData(folded);
  return number && refusal("sensitive_data", `holds ${number.kind}. Remove it.`, folded, number.start);
}

export function guardText(field: string, text: string | undefined): void {
  const refusal = text && findRefusal(field, text);
  if (refusal) throw refusal.error;
}

export function guardPath(path: string, ownGlobs: string[] = [], kind?: PathKind): void {
  if (isSensitivePath(path)) {
    throw new IbidError(
      "sensitive_path",
      "A citation names an environment or key file, which may hold secrets. Cite the code that reads it instead.",
    );
  }
  if (matchesSensitiveGlob(path, ownGlobs, kind)) {
    throw new IbidError(
      "sensitive_path",
      "A citation names a file that the organization has marked as sensitive. Cite another.",
    );
  }
}

/** Checks every field of a store or an edit except snippets, in which secrets are masked instead of refused. */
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
  if (request.fact && isWorkInProgress(request.fact)) {
    throw new IbidError(
      "not_durable",
      "The fact is about work in progress. Store only what will hold for later tasks.",
    );
  }
}
