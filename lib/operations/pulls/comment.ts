import type { CommentKind } from "../../db/generated/enums.ts";
import type { LineRange } from "../../domain/citation.ts";
import type { Person } from "../../github/directory.ts";

/** A review comment, a review or a pull request comment, as one event reported it. */
export interface CommentEvent {
  action: "created" | "edited" | "deleted";
  kind: CommentKind;
  id: bigint;
  pullNumber: number;
  /** The review comment that starts its thread. */
  threadId: bigint | null;
  url: string;
  body: string;
  /** What an edit replaced. */
  previousBody: string | undefined;
  /** In whole seconds. A review has only the time of its submission. */
  revisedAt: Date;
  author: Person;
  sender: Person;
  /** The code that a review comment is on. With `inBase`, the lines are those before the pull request. */
  place?: { commit: string; path: string; range: LineRange | undefined; inBase: boolean };
}
