import type { IbidError } from "../../base/errors.ts";
import { codeSpan } from "../../domain/markdown.ts";
import type { Fact } from "../facts/fact.ts";
import { revisionOf } from "../memories/memory-row.ts";

// What Ibid says on a pull request. A reply repeats no stored text unless it lists facts, and then only in code spans.

/** It names the revision once there is more than one, so that nobody approves words that they have not seen. */
export function approvalCommand(fact: Fact): string {
  return `/ibid confirm ${fact.id}${fact.edits > 0 ? ` ${revisionOf(fact)}` : ""}`;
}

function standing(fact: Fact, defaultBranch: string): string {
  const branch = codeSpan(defaultBranch);
  if (fact.state === "suggested") return ` It waits for another writer to approve it: \`${approvalCommand(fact)}\`.`;
  if (fact.pendingEdit) return ` An edit of it waits for another writer to approve it: \`${approvalCommand(fact)}\`.`;
  if (fact.state === "superseded") return ` Another fact replaces it on ${branch} until someone confirms it.`;
  if (fact.state === "hidden") return " It is hidden by downvotes until someone confirms it.";
  if (fact.verification === "pending") return ` Agents on ${branch} get it once the cited code is merged.`;
  if (fact.verification === "stale") return ` The code on ${branch} does not support it, so it is withheld there.`;
  return fact.verification === "unanchored" ? " It cites no code, so Ibid cannot check it." : "";
}

export const replies = {
  created: (fact: Fact, url: string, defaultBranch: string) =>
    `Remembered as [${fact.id}](${url}).${standing(fact, defaultBranch)}`,
  reinforced: (fact: Fact, url: string, defaultBranch: string) =>
    `Already remembered as [${fact.id}](${url}); this counts as an upvote.${standing(fact, defaultBranch)}`,
  confirmed: (id: string, url: string) => `Confirmed [${id}](${url}).`,
  revisionNeeded: (fact: Fact, url: string) =>
    `Nothing was changed, since it has been edited. Read [the current version](${url}), and then comment \`${approvalCommand(fact)}\`.`,
  forgotten: (id: string) => `Deleted ${codeSpan(id)}.`,
  /** Some refusals name a path that the commenter wrote. */
  refused: (error: IbidError) =>
    `Nothing was changed. ${/[@<[*_`#\\]|:\/\//.test(error.message) ? codeSpan(error.message) : error.message}`,
  withdrawn: (id: string, url: string) =>
    `The command is gone from the comment, but [its fact](${url}) is still stored. To delete it, comment \`/ibid forget ${id}\`.`,
  onlyTheFirst:
    "\n\nOnly a comment's first command and its `confirm` lines are run. Write the others in comments of their own.",
  about: (id: string, reply: string) => `${id ? codeSpan(id.slice(0, 36)) : "A line without an id"}: ${reply}`,
  tooManyLines: (run: number) => `\n\nOnly the first ${run} lines were run. Write the rest in another comment.`,
  // What a person prefers, and which organizations they are in, is not for everyone who reads the pull request.
  preferenceKept: (url: string) => `Remembered for you. It is in [your settings](${url}).`,
  preferenceBlocked: ({ blockedBy }: IbidError, url: string) =>
    `Nothing was changed. ${blockedBy === "user" ? "You have" : `An ${blockedBy} of yours has`} preferences turned off. [Your settings](${url}) say who can change that.`,
  noBillingEntity: (url: string) =>
    `Nothing was changed. Choose a default billing entity in [your settings](${url}) first.`,
  help: [
    "| Command | Effect |",
    "|---|---|",
    "| `/ibid remember TEXT` | stores a fact that cites the commented lines and any `path:lines` in the text |",
    "| `/ibid remember for me TEXT` | stores a preference of yours, for your agents in every repository |",
    "| `/ibid confirm ID` | approves a fact, or vouches for it at this pull request's head; one a line |",
    "| `/ibid forget ID` | deletes a fact |",
    "| `/ibid list` | lists the facts for the changed files |",
    "",
    "All but `remember for me` need write access.",
  ].join("\n"),
};
