import { take } from "../../lib/base/take.ts";
import { MemoryIndex } from "../../lib/search/memory-index.ts";
import { target } from "./report.ts";

const TOP = 5;
const SILENT = 0.9;
/** Model-written after the threshold was chosen. */
const everyday =
  `looks good, ship it | what's left to do? | please revert that | go with the second option | I'm back, where were we?
  | why did you do it that way? | can you be more concise | push to my fork | what does this regex match? | never mind
  | write a limerick about Mondays | how many days until Christmas | center the heading on the landing page | stash my changes
  | add a coupon field to the checkout form | the sidebar overlaps the map on phones | who wrote this line? | do the same for the rest
  | convert these prices to euros | make a slide outline for the demo | cherry-pick that onto the hotfix branch | wait, don't
  | recommend a book on leadership | send the weekly newsletter on Thursdays instead | swap the two icons | print the folder tree
  | that didn't help | count the lines in this file | let customers download their receipts | hide sold-out products from search
  | what is the difference between a lease and a loan | reply to the customer politely | amend the last commit | good morning
  | increase the font size of the captions | draw a diagram of it | pick whichever you prefer | the calendar starts on the wrong weekday
  | show a spinner while the video loads | start over from scratch`.split(/\s+\| /);

/** What a prompt hook gets, from the index alone, in repositories with their first 3, 30 or all rules. */
export function promptQuality(facts, queries, heldOut) {
  const repos = [...new Set<string>(facts.map(({ repo }) => repo))];
  for (const [name, isHeldOut] of Object.entries({ "tuned on": false, "held out": true })) {
    const part = repos.filter((repo) => heldOut.has(repo) === isHeldOut);
    for (const size of [3, 30, undefined]) {
      const rows = part.flatMap((repo) => {
        const rules = facts.filter((fact) => fact.repo === repo).slice(0, size);
        return answersOf(
          rules,
          queries.filter((query) => part.includes(query.repo)),
        );
      });
      console.log(`prompts, ${name}, ${size ?? "all"} rules:`);
      for (const kind of ["comment", "hunk"]) {
        const own = rows.filter((row) => row.kind === kind && row.relevant.length > 0);
        const sum = (of) => own.reduce((total, row) => total + of(row), 0);
        const precision = sum(({ hits }) => hits) / sum(({ given }) => given);
        const recall = sum(({ hits, relevant }) => hits / relevant.length) / own.length;
        console.log(`       ${kind}s (${own.length}): precision ${precision.toFixed(2)}, recall ${recall.toFixed(2)}`);
      }
      for (const kind of ["other comment", "other hunk", "everyday prompt"]) {
        const others = rows.filter((row) => row.kind === kind);
        const silent = others.filter(({ given }) => given === 0).length / others.length;
        target(`${kind}s (${others.length}) get nothing nine times in ten: ${silent.toFixed(3)}`, silent >= SILENT);
      }
    }
  }
}

function answersOf(rules, queries) {
  const index = new MemoryIndex();
  for (const rule of rules) index.put({ ...rule, subject: "general", reason: "", paths: [], globs: [], usefulness: 1 });
  const answer = (kind, query, relevant = []) => {
    const found = take(index.rank({ query, moment: "prompt" }, () => true).ranked, TOP);
    return { kind, relevant, given: found.length, hits: found.filter(({ item }) => relevant.includes(item.id)).length };
  };
  return [
    ...queries.map(({ repo, kind, text, relevant }) =>
      answer(
        repo === rules[0].repo ? kind : `other ${kind}`,
        text,
        relevant.filter((id) => index.get(id)),
      ),
    ),
    ...everyday.map((text) => answer("everyday prompt", text)),
  ];
}
