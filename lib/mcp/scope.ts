import { IbidError } from "../base/errors.ts";
import { parseCitations } from "../citations/parse.ts";
import type { StoreRequest } from "../domain/requests.ts";
import type { Scope } from "./backend.ts";

const refusal = (why: string) => new IbidError("invalid_request", `Nothing was stored. ${why}`);

export function scopeNeeded(): IbidError {
  return refusal(
    'Which scope is meant? Call again with scope "repository" (a fact about the code, shared with all who can read ' +
      'it) or "user" (this person\'s own preference, in every repository). If unclear, ask the user.',
  );
}

const codeOrQuotation = /`[^`]*`|"[^"]*"|“[^“”]*”/g;
/** Not the I of "I/O" or the my of "my-service". */
const firstPerson = /(?<!\S)(?:I(?:['’][a-z]+)?|[Mm]y) [a-z]/;

/** A personal habit must not bind the team, nor a repository's rule follow one person everywhere. */
export function refuseWrongScope(scope: Scope, { fact, citations = [] }: StoreRequest): void {
  if (scope === "repository" && firstPerson.test(fact.replace(codeOrQuotation, "code"))) {
    throw refusal(
      'It is in the first person. If it is how this user likes to work, call again with scope "user". If it holds for ' +
        "everyone in the repository, state it without I or my.",
    );
  }
  const written = [citations]
    .flat()
    .flatMap((cited) => (typeof cited === "object" && cited.type === "kept" ? [] : cited));
  if (scope === "user" && parseCitations(written, "").some((cited) => cited.type === "file" && !cited.orText)) {
    throw refusal(
      'It cites code, and a preference follows the user into every repository. Call again with scope "repository", or ' +
        'cite only the user\'s words, as User input: "…".',
    );
  }
}
