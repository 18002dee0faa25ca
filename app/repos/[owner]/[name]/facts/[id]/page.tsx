import { Breadcrumb, Link } from "@/app/_components/link.tsx";
import { Notice } from "@/app/_components/notices.tsx";
import { PendingEdit } from "@/app/_components/pending-edit.tsx";
import { ProblemPage } from "@/app/_components/problem-page.tsx";
import { StoredText } from "@/app/_components/stored-text.tsx";
import { VerdictBadge, VerdictReason, verdictLooks } from "@/app/_components/verdict.tsx";
import { formatDate } from "@/app/_lib/format.ts";
import { factPath, repositoryPath, withQuery } from "@/app/_lib/links.ts";
import { isWithheld } from "@/lib/domain/citation.ts";
import { BranchPicker } from "../../branch-picker.tsx";
import { CheckedAt } from "../../checked-at.tsx";
import { CitationCard } from "./citation-card.tsx";
import { EarlierWordings } from "./earlier-wordings.tsx";
import { FactActions } from "./fact-actions.tsx";
import { FactDetails } from "./fact-details.tsx";
import { BranchWarning, StateNotice } from "./fact-notices.tsx";
import { FactUsage } from "./fact-usage.tsx";
import { type FactPageProps, loadFact } from "./load-fact.ts";
import { CorrectionForm, ReanchorForm } from "./repair-forms.tsx";
import { TurningPointCard } from "./turning-point-card.tsx";

export const metadata = { title: "Fact" };

export default async function FactPage(props: FactPageProps) {
  const { path, query, outcome } = await loadFact(props);
  if (outcome.problem) return <ProblemPage problem={outcome.problem} plainPath={path} />;
  const { memory, repository, evidence, turningPoint, wordings, branchWordings, mayApprove } = outcome.value;
  const { branches, commit, unreadable } = outcome.value;
  const repositoryUrl = repository.url;
  const isActive = memory.state === "active";
  const gitRef = query.ref ?? repository.defaultBranch;
  // Where the code is gone, no wording can agree with it.
  const isCorrectable =
    !memory.pendingEdit &&
    memory.verification === "stale" &&
    memory.citations.some((cited) => cited.type === "file" && cited.status !== "gone");
  const servedHere = isWithheld(memory.verification, true)
    ? branchWordings.find(({ verification }) => verification === "verified")
    : undefined;
  return (
    <>
      <Breadcrumb
        href={withQuery(repositoryPath(repository), query)}
        parent={`${repository.owner}/${repository.name}`}
        current="Fact"
      />
      <h1 className="font-semibold text-2xl">
        <StoredText text={memory.fact} />
      </h1>
      <FactActions
        key={`${memory.fact} ${query.ref}`}
        fact={memory}
        hasBranchWordings={branchWordings.length > 0}
        repository={repository}
        query={query}
      >
        <BranchPicker branches={branches} defaultBranch={repository.defaultBranch} query={query} />
        <VerdictBadge verdict={memory.verification} />
      </FactActions>
      <StateNotice memory={memory} />
      <PendingEdit memory={memory} mayApprove={mayApprove} gitRef={query.ref} />
      {memory.earlierWordingOf && (
        <Notice tone="neutral">
          This is the earlier wording of{" "}
          <Link className="link" href={withQuery(factPath(repository, memory.earlierWordingOf), query)}>
            a corrected fact
          </Link>
          . Agents get it on branches that still have the earlier code.
        </Notice>
      )}
      {servedHere && (
        <Notice tone="neutral">
          On <code>{gitRef}</code>, agents get the earlier wording:{" "}
          <Link className="link" href={withQuery(factPath(repository, servedHere.id), query)}>
            <StoredText text={servedHere.fact} />
          </Link>
        </Notice>
      )}
      <Notice tone={isActive ? verdictLooks[memory.verification].tone : "neutral"}>
        <strong className="empty:hidden">
          <VerdictReason memory={memory} />
        </strong>{" "}
        {!isActive && "Once it is active: "}
        {verdictLooks[memory.verification].meaning}{" "}
        <CheckedAt commit={commit} unreadable={unreadable} repositoryUrl={repositoryUrl} />{" "}
        {isActive && memory.recheckDue && !memory.pendingEdit && !memory.earlierWordingOf && (
          <Link
            className="link"
            href={`${withQuery(`${repositoryPath(repository)}/rechecks`, { ref: query.ref })}#row-${memory.id}`}
          >
            Re-check it
          </Link>
        )}
      </Notice>
      <div className="flex flex-col gap-6 md:flex-row">
        <div className="flex min-w-0 grow flex-col gap-4">
          {turningPoint && (
            <TurningPointCard turningPoint={turningPoint} verdict={memory.verification} repositoryUrl={repositoryUrl} />
          )}
          {turningPoint && <BranchWarning gitRef={gitRef} defaultBranch={repository.defaultBranch} />}
          {isCorrectable && <CorrectionForm key={memory.revision} memory={memory} gitRef={gitRef} />}
          <h2 className="font-semibold text-base">Citations</h2>
          {memory.citations.map((citation, position) => (
            <CitationCard
              key={position}
              citation={citation}
              evidence={evidence[position]}
              repositoryUrl={repositoryUrl}
            >
              {!memory.pendingEdit && (
                <ReanchorForm key={memory.revision} memory={memory} position={position} gitRef={gitRef} />
              )}
            </CitationCard>
          ))}
          <FactUsage memory={memory} usageHistory={outcome.value.usageHistory} />
          <EarlierWordings
            memory={memory}
            gitRef={gitRef}
            wordings={wordings.map(({ text, replacedBy, replacedAt }) => ({
              key: `${replacedAt.getTime()} ${text}`,
              text,
              change: `Changed by ${replacedBy} on ${formatDate(replacedAt)}`,
              onBranches: branchWordings.some(({ fact }) => fact === text),
            }))}
          />
        </div>
        <FactDetails memory={memory} />
      </div>
    </>
  );
}
