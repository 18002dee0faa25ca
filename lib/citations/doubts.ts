import { sha256 } from "../base/keyring.ts";
import { inSlices, inTurn } from "../base/work.ts";
import {
  type Anchor,
  type ClaimedName,
  type Claims,
  isUnchanged,
  type LineRange,
  type Reason,
  type Verdict,
} from "../domain/citation.ts";
import { keyLinesHash, textOf } from "./claims.ts";
import { hasGrown, readDefinition } from "./definition.ts";
import { contradicts, lostTerms } from "./drift.ts";
import { locateName, whyLost } from "./lost-names.ts";
import { holdsName, namesIn, splitBans } from "./names.ts";
import { excerptPassage, type Passage, passageOf, readPassage } from "./passage.ts";
import { type RelatedCode, readRelatedCode } from "./related-code.ts";
import { lineKey, linesIn, readSource } from "./source.ts";
import { termsOf, termsOfFact } from "./terms.ts";
import { type Found, isFound, type Tracked } from "./track.ts";
import { trailAbove } from "./trail.ts";
import type { Tree } from "./tree.ts";

/** Something about one citation, or one name, that somebody should look at. */
export interface Doubt extends Reason {
  verdict: Extract<Verdict, "verified" | "edited" | "stale">;
  /** A hash of the cited lines, and then one of their definition. An answer belongs to it, whatever the branch. */
  state: string;
  /** The name that is lost, if that is the doubt. */
  name?: ClaimedName;
  /** The literal that the cited code has lost, if that is the doubt. */
  literal?: string;
  /** Key terms that this citation has lost. The fact is stale unless another citation has them. */
  lostTerms?: string[];
  /** The cited code broke the fact's own rule, and no longer does. */
  isObeyed?: boolean;
}

export interface Judged {
  doubts: Doubt[];
  /** The text that now bears the fact out. */
  evidence: Passage[];
  /** The code outside the cited definition that is part of it. */
  related: RelatedCode[];
  /** The other files that it rests on. */
  paths: string[];
}

export const undoubted = (): Judged => ({ doubts: [], evidence: [], related: [], paths: [] });

export const HASH_LENGTH = 12;

export const stateOf = (...parts: (string | readonly string[])[]) =>
  sha256(parts.flat().map(lineKey).join("")).slice(0, HASH_LENGTH);

export const stateOfLostName = ({ name }: ClaimedName) => stateOf(name);

/** Judges the code that was found for one anchor, and the names that the fact claims from there. */
export async function judgeAnchor(tree: Tree, fact: string, anchor: Anchor, claims: Claims, tracked: Tracked) {
  const judged = await (isFound(tracked) ? judgeCode(tree, fact, anchor, claims, tracked) : judgeLoss(fact, anchor));
  const lost: Doubt[] = [];
  const names: ClaimedName[] = [];
  for (const claim of claims.names) {
    const { kind } = claim;
    const path = await locateName(tree, claim);
    judged.paths.push(path ?? claim.path);
    names.push(
      path && path !== claim.path && (kind === "word" || kind === "symbol")
        ? { ...claim, path, since: tree.commit }
        : claim,
    );
    if (!path)
      lost.push({
        ...(await whyLost(tree, claim, anchor)),
        verdict: "stale",
        state: stateOfLostName(claim),
        name: claim,
      });
  }
  for (const claim of anchor.absent ?? []) {
    if (!(await locateName(tree, claim))) continue;
    const text = `it was written for code without \`${claim.name}\`, which is back`;
    lost.push({ text, paths: [claim.path], verdict: "stale", state: stateOf("back", claim.name), name: claim });
  }
  return { ...judged, claims: { ...claims, names }, doubts: [...lost, ...judged.doubts] };
}

async function judgeLoss(fact: string, anchor: Anchor): Promise<Judged> {
  const { path, excerpt, codeTerms, proseTerms } = anchor;
  // A ban needs no example, whether that broke it or kept to it.
  const isObeyed = (!anchor.prose && splitBans(fact).isOrder) || (await breaksBan(fact, anchor, null));
  const doubt: Doubt = {
    verdict: "edited",
    text: isObeyed
      ? `the code in \`${path}\` that this rule was about is gone`
      : `the cited code in \`${path}\` is gone`,
    paths: [path],
    state: stateOf("gone", path, excerpt?.lines ?? []),
    ...(isObeyed ? { isObeyed } : { lostTerms: [...codeTerms, ...proseTerms] }),
  };
  return { ...undoubted(), doubts: [doubt] };
}

async function judgeCode(tree: Tree, fact: string, anchor: Anchor, claims: Claims, found: Found): Promise<Judged> {
  const { reader } = tree;
  const paths = [found.path];
  const isSame = isUnchanged(found.status) && !anchor.unconfirmed;
  if (isSame && found.entry.id === anchor.objectId && !anchor.unsupported) return undoubted();

  const document = claims.trail && found.range && (await readSource(reader, found.path, found.entry.id));
  const trail = document && (await inTurn(() => trailAbove(document.lines, found.range as LineRange, fact)));
  if (trail && (trail[0] !== claims.trail?.[0] || claims.trail?.some((part) => !trail.includes(part)))) {
    const text = `the rule now stands under another heading in \`${found.path}\``;
    return { ...undoubted(), doubts: [{ verdict: "stale", text, paths, state: stateOf("trail", trail) }] };
  }

  const cited = (await readPassage(reader, found)) as Passage;
  const definition = (await readDefinition(reader, found)) ?? cited;
  const missingFrom = (passage: Passage) => claims.literals.filter((each) => !holdsName(textOf(anchor, passage), each));
  const grown = await inTurn(() => claims.lists.some((list) => hasGrown(termsOfFact(fact), list, definition.code)));
  const keepsTerms = claims.terms.every((term) => definition.codeTerms.has(term));
  const keepsKeyLines = !claims.hash || claims.hash === (await keyLinesHash(definition, fact, anchor, claims.terms));
  if (isSame && missingFrom(definition).length === 0 && !grown && keepsTerms && keepsKeyLines) {
    const state = stateOf("unsupported", found.range ? cited.lines : []);
    return {
      ...undoubted(),
      doubts: anchor.unsupported ? [{ verdict: "verified", text: anchor.unsupported, paths, state }] : [],
    };
  }

  const related = await readRelatedCode(tree, anchor, found);
  const join = (view: "lines" | "code") => [
    ...definition[view],
    ...related.flatMap(({ source, range }) => linesIn(source[view], range)),
  ];
  const near =
    related.length > 0 ? await inSlices(passageOf({ lines: join("lines"), code: join("code") })) : definition;
  const missing = missingFrom(near);
  // A sentence need not repeat what the path says, and neither need the code.
  const lost = lostTerms(anchor, [near]).filter((term) => !termsOf(found.path).has(term));
  const view = anchor.prose ? "lines" : "code";
  const used = related.filter(({ isUsed }) => isUsed).flatMap(({ source, range }) => linesIn(source[view], range));
  // A whole file changes with every edit, so its state is only what it has lost.
  const state = found.range
    ? stateOf(cited[view]) + stateOf(definition[view], used)
    : stateOf(found.path, missing, lost);
  const judged = (verdict: Doubt["verdict"], text: string, more?: Partial<Doubt>): Judged => ({
    doubts: [{ verdict, text, paths, state, ...more }],
    evidence: [near],
    related,
    paths: related.map(({ path }) => path),
  });

  const subject = `the cited ${anchor.prose ? "text" : "code"} in \`${found.path}\``;
  if (!isSame && anchor.former?.includes(stateOf(cited.lines)))
    return judged("stale", `${subject} is back as it was before the correction`);
  if (!isSame && (await contradicts(fact, anchor, cited, near.code))) {
    return judged("stale", anchor.prose ? `${subject} now says otherwise` : `a value has changed in ${subject}`);
  }
  if (await breaksBan(fact, anchor, cited))
    return judged("edited", `${subject} no longer breaks this rule`, { isObeyed: true });
  const literal = missing[0] ?? claims.terms.find((term) => /\d/.test(term) && !near.codeTerms.has(term));
  if (literal) return judged("stale", `${subject} no longer has \`${literal}\``, { literal });
  if (grown) return judged("stale", `a list has grown in ${subject}`);
  const place = claims.names.find(({ kind, path }) => kind === "path" && path === anchor.path && path !== found.path);
  if (place && (await reader.entry(tree.commit, place.path))) {
    return judged("stale", `names \`${place.name}\`, but the cited code has moved to \`${found.path}\``);
  }
  return judged("edited", `${isSame ? "the definition at " : ""}${subject} has changed`, { lostTerms: lost });
}

/** Whether the anchored code held what the fact bans, and `now` no longer does. */
async function breaksBan(fact: string, anchor: Anchor, now: Passage | null): Promise<boolean> {
  const { banned, isOrder } = splitBans(fact);
  if (anchor.prose || banned.trim() === "") return false;
  const then = anchor.excerpt ? textOf(anchor, await excerptPassage(anchor, anchor.excerpt)) : "";
  const text = now ? textOf(anchor, now) : "";
  const { literals, names } = namesIn(banned);
  if (names.length > 0) return [...literals, ...names].some((name) => holdsName(then, name) && !holdsName(text, name));
  const terms = [...termsOfFact(banned)];
  return (
    isOrder &&
    terms.length > 0 &&
    terms.every((term) => anchor.codeTerms.includes(term)) &&
    !terms.every((term) => now?.codeTerms.has(term))
  );
}
