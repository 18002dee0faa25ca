import { sha256 } from "../base/keyring.ts";
import { inSlices, inTurn } from "../base/work.ts";
import { type Anchor, type Claims, isUnchanged, type Reason, type Verdict } from "../domain/citation.ts";
import { keyLinesHash, type Tree, textOf } from "./claims.ts";
import { hasGrown, readDefinition } from "./definition.ts";
import { contradicts, lostTerms } from "./drift.ts";
import { locateName, whyLost } from "./lost-names.ts";
import { holdsName, namesIn, splitBans } from "./names.ts";
import { excerptPassage, type Passage, passageOf, readPassage } from "./passage.ts";
import { lineKey } from "./source.ts";
import { readAdditions, readNewConstants } from "./survivors.ts";
import { termsOfFact } from "./terms.ts";
import { type Found, isFound, type Tracked } from "./track.ts";

/** Something about one citation, or one name, that somebody should look at. */
export interface Doubt extends Reason {
  verdict: Extract<Verdict, "verified" | "edited" | "stale">;
  /** A hash of the code in doubt. An answer belongs to it, whatever the branch. */
  state: string;
  /** The name that is lost, if that is the doubt. */
  name?: string;
  /** Key terms that this citation has lost. The fact is stale unless another citation has them. */
  lostTerms?: string[];
  /** The cited code broke the fact's own rule, and no longer does. */
  isObeyed?: boolean;
}

export interface Judged {
  doubts: Doubt[];
  /** The text that now bears the fact out. */
  evidence: Passage[];
  /** The other files that it rests on. */
  paths: string[];
}

const stateOf = (...parts: (string | readonly string[])[]) => sha256(parts.flat().map(lineKey).join("")).slice(0, 12);

/** Judges the code that was found for one anchor, and the names that the fact claims from there. */
export async function judgeAnchor(tree: Tree, fact: string, anchor: Anchor, claims: Claims, tracked: Tracked) {
  const judged = await (isFound(tracked) ? judgeCode(tree, fact, anchor, claims, tracked) : judgeLoss(fact, anchor));
  const lost: Doubt[] = [];
  for (const claim of claims.names) {
    const { name } = claim;
    const path = await locateName(tree, claim);
    if (path) judged.paths.push(path);
    else lost.push({ ...(await whyLost(tree, claim, anchor)), verdict: "stale", state: stateOf(name), name });
  }
  return { ...judged, doubts: [...lost, ...judged.doubts] };
}

async function judgeLoss(fact: string, anchor: Anchor): Promise<Judged> {
  const { path, excerpt, codeTerms, proseTerms } = anchor;
  const isObeyed = await breaksBan(fact, anchor, null);
  const doubt: Doubt = {
    verdict: "edited",
    text: isObeyed ? `the code in \`${path}\` that broke this rule is gone` : `the cited code in \`${path}\` is gone`,
    paths: [path],
    state: stateOf("gone", path, excerpt?.lines ?? []),
    ...(isObeyed ? { isObeyed } : { lostTerms: [...codeTerms, ...proseTerms] }),
  };
  return { doubts: [doubt], evidence: [], paths: [] };
}

async function judgeCode(tree: Tree, fact: string, anchor: Anchor, claims: Claims, found: Found): Promise<Judged> {
  const { reader } = tree;
  const isSame = isUnchanged(found.status) && !anchor.unconfirmed;
  const hasMore = found.entry.id !== anchor.objectId && (claims.hash !== "" || claims.lists.length > 0 || !found.range);
  if (isSame && !hasMore && !anchor.unsupported) return { doubts: [], evidence: [], paths: [] };

  const cited = (await readPassage(reader, found)) as Passage;
  const definition = (await readDefinition(reader, found)) ?? cited;
  const constants = isSame || anchor.prose || !found.range ? [] : await readNewConstants(tree, anchor, cited);
  const code = [...definition.code, ...constants.flatMap((constant) => constant.code)];
  const near =
    constants.length > 0 ? await inSlices(passageOf({ lines: [...definition.lines, ...code], code })) : definition;
  const text = textOf(anchor, near);
  const missing = claims.literals.filter((literal) => !holdsName(text, literal));
  const grown = await inTurn(() => claims.lists.some((list) => hasGrown(list, definition.code)));
  const isIntact =
    isSame &&
    missing.length === 0 &&
    !grown &&
    (!claims.hash || claims.hash === (await keyLinesHash(definition, fact)));

  const additions = isIntact ? null : await readAdditions(reader, anchor, found);
  const evidence = additions ? [near, additions] : [near];
  const place = `\`${found.path}\``;
  const state = found.range ? stateOf(near.lines) : stateOf(found.path, missing, lostTerms(anchor, [near]));
  const judged = (verdict: Doubt["verdict"], why: string, more?: Partial<Doubt>): Judged => ({
    doubts: [{ verdict, text: why, paths: [found.path], state, ...more }],
    evidence,
    paths: constants.map(({ path }) => path),
  });
  if (isIntact)
    return anchor.unsupported ? judged("verified", anchor.unsupported) : { doubts: [], evidence: [], paths: [] };

  if (!isSame && (await contradicts(fact, anchor, cited, code))) {
    return judged(
      "stale",
      anchor.prose ? `the cited text in ${place} now says otherwise` : `a value that it states has changed in ${place}`,
    );
  }
  if (await breaksBan(fact, anchor, cited))
    return judged("edited", `the cited code in ${place} no longer breaks this rule`, { isObeyed: true });
  const added = additions ? textOf(anchor, additions) : "";
  const literal = missing.find((each) => !holdsName(added, each));
  if (literal) return judged("stale", `the cited code in ${place} no longer has \`${literal}\``);
  if (grown) return judged("stale", `a list that it spells out has grown in ${place}`);
  const number = claims.terms.find((term) => /^\d/.test(term) && !near.codeTerms.has(term));
  if (number) return judged("stale", `the cited definition in ${place} no longer has the value ${number}`);
  const why = isSame
    ? `the definition at the cited lines in ${place} has changed`
    : `the cited code in ${place} has changed`;
  return judged("edited", why, { lostTerms: lostTerms(anchor, evidence) });
}

/** Whether the anchored code held what the fact bans, and `now` no longer does. */
async function breaksBan(fact: string, anchor: Anchor, now: Passage | null): Promise<boolean> {
  const { banned } = splitBans(fact);
  if (anchor.prose || banned.trim() === "") return false;
  const then = anchor.excerpt ? textOf(anchor, await excerptPassage(anchor, anchor.excerpt)) : "";
  const text = now ? textOf(anchor, now) : "";
  const { literals, names } = namesIn(banned);
  if (literals.length > 0)
    return [...literals, ...names].some((name) => holdsName(then, name) && !holdsName(text, name));
  const terms = [...termsOfFact(banned)];
  return (
    terms.length > 0 &&
    terms.every((term) => anchor.codeTerms.includes(term)) &&
    !terms.every((term) => now?.codeTerms.has(term))
  );
}
