import { verifyFact } from "../../citations/verify.ts";
import { pathKeysOfChanges } from "../../citations/watch-keys.ts";
import { codeSpan } from "../../domain/markdown.ts";
import type { Pull } from "../../github/pulls.ts";
import type { Context } from "../context.ts";
import { findFacts } from "../facts/fact.ts";
import { textOnGitHub } from "../facts/text-on-github.ts";
import { pageUrlOf, type Repository } from "../repositories/repository.ts";
import { findCommit, readerOf } from "../repositories/resolve-ref.ts";

const LISTED = 15;

/** The answer to `/ibid list`. */
export async function listPullFacts(context: Context, repository: Repository, pull: Pull): Promise<string> {
  const reader = readerOf(context, repository);
  const head = await findCommit(context, repository, pull.headCommit);
  const base = await findCommit(context, repository, pull.baseCommit);
  const changes = head && base ? await reader.changes(await reader.mergeBase(base, head), head) : [];
  const touched = { state: "active", watchKeys: { hasSome: pathKeysOfChanges(changes) } } as const;
  const facts = await findFacts(context, repository, touched, { orderBy: { usefulness: "desc" }, take: LISTED + 1 });
  const everything = `[All facts](${pageUrlOf(context, repository)})`;
  if (facts.length === 0) return `No fact cites the changed files. ${everything}`;
  const lines: string[] = [];
  for (const fact of facts.slice(0, LISTED)) {
    const { verdict } = await verifyFact(reader, fact, head);
    const text = textOnGitHub(repository, fact);
    const quote = text === null ? "" : `${codeSpan(text)} `;
    lines.push(`- **${verdict}** ${quote}([${fact.id}](${pageUrlOf(context, repository, fact.id)}))`);
  }
  const footer = facts.length > LISTED ? `There are more. ${everything}` : everything;
  return `Facts that cite the changed files:\n\n${lines.join("\n")}\n\n${footer}`;
}
