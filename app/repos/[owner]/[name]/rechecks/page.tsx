import { Link } from "@/app/_components/link.tsx";
import { EmptyState, Label } from "@/app/_components/notices.tsx";
import { Pager } from "@/app/_components/pager.tsx";
import { ProblemPage } from "@/app/_components/problem-page.tsx";
import { StoredText } from "@/app/_components/stored-text.tsx";
import { VerdictBadge, VerdictReason } from "@/app/_components/verdict.tsx";
import { factPath, type RepositoryName, readQuery, type SearchParams, withQuery } from "@/app/_lib/links.ts";
import { operations } from "@/app/_lib/runtime.ts";
import { formatPlace } from "@/lib/domain/citation.ts";
import { isUnsupported, type MemoryView } from "@/lib/domain/memory.ts";
import type { Packet } from "@/lib/domain/packet.ts";
import { BranchPicker } from "../branch-picker.tsx";
import { CheckedAt } from "../checked-at.tsx";
import { Diffs } from "../facts/[id]/diff.tsx";
import { loadWithHeading } from "../load-heading.ts";
import { RepositoryHeader } from "../repository-header.tsx";
import { RecheckQueue } from "./recheck-queue.tsx";

export const metadata = { title: "Needs re-check" };

export default async function RechecksPage(props: { params: Promise<RepositoryName>; searchParams: SearchParams }) {
  const query = await readQuery(props.searchParams, "ref", "cursor");
  const { path, value, problem } = await loadWithHeading(await props.params, "rechecks", query, (actor, name) =>
    operations().browseRechecks(actor, name, query),
  );
  if (problem) return <ProblemPage problem={problem} plainPath={path} />;
  const { heading, page } = value;
  const { repository } = heading;
  return (
    <>
      <RepositoryHeader heading={heading} tab="Needs re-check" />
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <BranchPicker branches={page.branches} defaultBranch={repository.defaultBranch} query={{ ref: query.ref }} />
        <p className="text-muted">
          Is each fact still true? Your answer counts wherever the code is as shown, and nowhere else.{" "}
          <CheckedAt commit={page.commit} unreadable={false} repositoryUrl={repository.url} />
        </p>
      </div>
      <RecheckQueue
        key={`${page.commit} ${query.cursor}`}
        commit={page.commit ?? undefined}
        rows={page.items.map(({ memory, packet }) => ({
          id: memory.id,
          text: memory.fact,
          title: (
            <Link
              href={withQuery(factPath(repository, memory.id), { ref: query.ref })}
              className="font-semibold text-base hover:text-accent"
            >
              <StoredText text={memory.fact} />
            </Link>
          ),
          evidence: <Evidence memory={memory} packet={packet} />,
        }))}
        blank={
          <EmptyState title="No fact needs a re-check">
            <p className="text-muted">When a push changes the code that a fact rests on, it shows up here.</p>
          </EmptyState>
        }
      />
      <Pager label="Pages" path={path} query={query} nextCursor={page.nextCursor} />
    </>
  );
}

function Evidence({ memory, packet: { diffs, matches } }: { memory: MemoryView; packet: Packet }) {
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        {isUnsupported(memory) ? <Label>Unsupported</Label> : <VerdictBadge verdict={memory.verification} />}
        <VerdictReason memory={memory} />
      </div>
      {diffs.length > 0 && (
        <div className="box">
          <Diffs diffs={diffs} />
        </div>
      )}
      {matches.length > 0 && (
        <figure className="box text-xs">
          <figcaption className="px-4 py-2 text-muted">Lines that may bear on it</figcaption>
          {matches.map(({ path, line, text }) => (
            <p key={formatPlace(path, line)} className="wrap-anywhere px-4 pb-2 font-mono">
              <span className="text-muted">{formatPlace(path, line)}</span> {text}
            </p>
          ))}
        </figure>
      )}
    </>
  );
}
