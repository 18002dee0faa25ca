import { DAY_MS } from "../base/clock.ts";

const HALF_LIFE_MS = 30 * DAY_MS;
const WEIGHT_EPOCH = Date.UTC(2030, 0, 1);
const DOWNVOTES_TO_HIDE = 3;

export interface CurrentVote {
  voter: string;
  up: boolean;
  castAt: Date;
  downsSinceUpvote: number;
}

/** Replaces the voter's current vote. A repeated vote keeps its date, so that repeating it does not raise the rank. */
export function withVote(votes: readonly CurrentVote[], voter: string, up: boolean, now: Date): CurrentVote[] {
  const earlier = votes.find((vote) => vote.voter === voter);
  const cast = {
    voter,
    up,
    castAt: earlier?.up === up ? earlier.castAt : now,
    downsSinceUpvote: (earlier?.downsSinceUpvote ?? 0) + 1,
  };
  const all = [...votes.filter((vote) => vote !== earlier), cast];
  return up ? all.map((vote) => ({ ...vote, downsSinceUpvote: 0 })) : all;
}

/**
 * A vote weighs half as much as one cast 30 days later. Weights grow from a fixed date instead of decaying from
 * today, so a stored score never needs recomputing and can be indexed.
 */
export function usefulness(votes: readonly CurrentVote[]): number {
  const weight = (vote: CurrentVote) => 2 ** ((vote.castAt.getTime() - WEIGHT_EPOCH) / HALF_LIFE_MS);
  return votes.reduce((score, vote) => score + (vote.up ? weight(vote) : -weight(vote)), 0);
}

/** Counts downvotes since the last upvote: distinct voters for a fact, and the owner's own downvotes for a preference. */
export function isVotedDown(scope: "repository" | "user", votes: readonly CurrentVote[]): boolean {
  const downvotes = votes.map(({ downsSinceUpvote }) =>
    scope === "user" ? downsSinceUpvote : Math.sign(downsSinceUpvote),
  );
  return downvotes.reduce((sum, count) => sum + count, 0) >= DOWNVOTES_TO_HIDE;
}
