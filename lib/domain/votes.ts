import { DAY_MS, dayOf } from "../base/clock.ts";

const HALF_LIFE_MS = 30 * DAY_MS;
const WEIGHT_EPOCH = Date.UTC(2030, 0, 1);
const DOWNVOTES_TO_HIDE = 3;

/** So that a minute before midnight and a minute after it are not two days. */
const LEAST_GAP_MS = DAY_MS / 2;

export interface CurrentVote {
  voter: string;
  up: boolean;
  castAt: Date;
  earlierWeight: number;
  downsSinceUpvote: number;
}

/** `implied` is the upvote that comes with a store, an approval or an answer. */
export type VoteKind = "upvote" | "downvote" | "implied";

/** Replaces the voter's current vote. A repeat adds no weight, unless it is an explicit upvote on a later day. */
export function withVote(votes: readonly CurrentVote[], voter: string, kind: VoteKind, now: Date): CurrentVote[] {
  const up = kind !== "downvote";
  const earlier = votes.find((vote) => vote.voter === voter);
  const cast = { voter, up, castAt: now, earlierWeight: 0, downsSinceUpvote: (earlier?.downsSinceUpvote ?? 0) + 1 };
  if (earlier?.up === up) {
    const isLaterDay = dayOf(now) > dayOf(earlier.castAt) && +now - +earlier.castAt >= LEAST_GAP_MS;
    if (kind === "upvote" && isLaterDay) cast.earlierWeight = weightOf(earlier);
    else Object.assign(cast, { castAt: earlier.castAt, earlierWeight: earlier.earlierWeight });
  }
  const all = [...votes.filter((vote) => vote !== earlier), cast];
  return up ? all.map((vote) => ({ ...vote, downsSinceUpvote: 0 })) : all;
}

/**
 * A vote weighs half as much as one cast 30 days later. Weights grow from a fixed date instead of decaying from
 * today, so a stored score never needs recomputing and can be indexed.
 */
function weightAt(moment: Date): number {
  return 2 ** ((moment.getTime() - WEIGHT_EPOCH) / HALF_LIFE_MS);
}

function weightOf({ up, castAt, earlierWeight }: CurrentVote): number {
  return up ? weightAt(castAt) + earlierWeight : -weightAt(castAt);
}

export function usefulness(votes: readonly CurrentVote[]): number {
  return votes.reduce((score, vote) => score + weightOf(vote), 0);
}

/**
 * Each matched delivery closes `share` of the gap to `ceiling`, which is half of an upvote today. Gains below
 * `leastGain` are dropped, so that a fact in constant use is rarely rewritten.
 */
export function deliveryWeights(now: Date) {
  return { ceiling: weightAt(now) / 2, share: 0.1, leastGain: weightAt(now) / 100 };
}

/** Counts downvotes since the last upvote: distinct voters for a fact, and the owner's own downvotes for a preference. */
export function isVotedDown(scope: "repository" | "user", votes: readonly CurrentVote[]): boolean {
  const downvotes = votes.map(({ downsSinceUpvote }) =>
    scope === "user" ? downsSinceUpvote : Math.sign(downsSinceUpvote),
  );
  return downvotes.reduce((sum, count) => sum + count, 0) >= DOWNVOTES_TO_HIDE;
}
