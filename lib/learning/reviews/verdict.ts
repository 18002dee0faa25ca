/** A review comment, or the text of a review. */
export interface ReviewText {
  body: string;
  path?: string;
  diffHunk?: string;
  isReply?: boolean;
}

/** A rule, worded to stand alone. */
export interface WordedRule {
  fact: string;
  subject: string;
  /** Globs, where the rule is local. */
  paths: string[];
}

export interface Triage {
  /** Whether it states a rule for anyone's future work. Then `rule` is set. */
  durable: boolean;
  /** Roughly the probability that it does. */
  score: number;
  /** Also for a comment that narrowly misses, since it may restate a rule that is known. */
  rule?: WordedRule;
}
