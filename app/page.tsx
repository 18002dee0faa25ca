import { LockIcon, OrganizationIcon, PersonIcon, RepoIcon } from "@primer/octicons-react";
import { Link } from "@/app/_components/link.tsx";
import { verdicts } from "@/lib/domain/citation.ts";
import type { AccountSummary, RepositorySummary } from "@/lib/operations/admin/get-overview.ts";
import { EmptyState, Notice } from "./_components/notices.tsx";
import { ProblemPage } from "./_components/problem-page.tsx";
import { totalOf, VerdictIcon } from "./_components/verdict.tsx";
import { ConnectAgent } from "./_home/connect-agent.tsx";
import { Consoles, OperatorLink } from "./_home/consoles.tsx";
import { NeedsAttention } from "./_home/needs-attention.tsx";
import { load } from "./_lib/attempt.ts";
import { readQuery, repositoryPath, type SearchParams } from "./_lib/links.ts";
import { operations } from "./_lib/runtime.ts";
import { requireViewer } from "./_lib/viewer.ts";

const SHOWN_PER_ACCOUNT = 50;

export default async function HomePage({ searchParams }: { searchParams: SearchParams }) {
  const { actor, githubToken } = await requireViewer("/");
  const { q = "" } = await readQuery(searchParams, "q");
  const { value, problem } = await load(operations().getOverview(actor, githubToken));
  if (problem) return <ProblemPage problem={problem} plainPath="/" />;
  const { accounts, outage } = value;
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <h1 className="font-semibold text-2xl">Your repositories</h1>
        <form className="w-full sm:w-72">
          <input
            type="search"
            name="q"
            defaultValue={q}
            aria-label="Find a repository"
            placeholder="Find a repository"
            className="control w-full"
          />
        </form>
      </div>
      {outage && (
        <Notice tone="attention" role="status">
          Your {new Intl.ListFormat("en-US").format(outage.missing)} may be missing from this page, with whatever waits
          in them. {outage.cause} You can still change{" "}
          <Link href="/settings" className="link">
            your settings
          </Link>
          .
        </Notice>
      )}
      <NeedsAttention overview={value} />
      <ConnectAgent token={value.lastUsedToken} />
      <Consoles overview={value} />
      {value.isOperator && <OperatorLink />}
      {accounts.map((account) => (
        <Account key={account.login} account={account} search={q} refusal={value.refusals.get(account.login)} />
      ))}
      {accounts.length === 0 && !outage && (
        <EmptyState title="No repositories">
          <p className="text-muted">
            Ask an owner to install this server's GitHub App on a repository that you work on.
          </p>
        </EmptyState>
      )}
    </>
  );
}

function Account({ account, search, refusal }: { account: AccountSummary; search: string; refusal?: string }) {
  const matches = account.repositories
    .filter(({ name }) => `${account.login}/${name}`.toLowerCase().includes(search.trim().toLowerCase()))
    .sort((a, b) => totalOf(b.countByVerdict) - totalOf(a.countByVerdict));
  return (
    <section className="box">
      <h2 className="box-header gap-x-2 font-semibold">
        {account.type === "organization" ? <OrganizationIcon /> : <PersonIcon />}
        {account.login}
      </h2>
      <ul className="divide-y">
        {refusal && (
          <li className="px-4 py-3 text-attention">
            If you own {account.login}, its console is missing from this page. {refusal !== account.problem && refusal}
          </li>
        )}
        {matches.slice(0, SHOWN_PER_ACCOUNT).map((repository) => (
          <RepositoryRow key={repository.name} owner={account.login} repository={repository} />
        ))}
        {matches.length === 0 && (
          <li className="px-4 py-3 text-muted">
            {account.problem ?? (search ? "No repository matches." : "The App is on none of your repositories here.")}
          </li>
        )}
        {matches.length > SHOWN_PER_ACCOUNT && (
          <li className="px-4 py-3 text-muted">{matches.length - SHOWN_PER_ACCOUNT} more. Search to find one.</li>
        )}
      </ul>
    </section>
  );
}

function RepositoryRow({ owner, repository }: { owner: string; repository: RepositorySummary }) {
  const { name, countByVerdict, suggested } = repository;
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-1 px-4 py-3">
      <span className="wrap-anywhere mr-auto flex items-center gap-2 font-semibold">
        <span className="text-muted">
          {repository.private ? <LockIcon aria-label="Private" /> : <RepoIcon aria-label="Public" />}
        </span>
        {countByVerdict ? (
          <Link href={repositoryPath({ owner, name })} className="text-accent hover:underline">
            {owner}/{name}
          </Link>
        ) : (
          `${owner}/${name}`
        )}
      </span>
      <span className="flex flex-wrap gap-x-4 text-muted text-xs">
        {!countByVerdict && "Read access: your agents can recall its facts"}
        {countByVerdict && totalOf(countByVerdict) + suggested === 0 && "No facts yet"}
        {suggested > 0 && <span>{suggested} waiting for approval</span>}
        {verdicts
          .filter((verdict) => countByVerdict?.[verdict])
          .map((verdict) => (
            <span key={verdict} className="flex items-center gap-1">
              <VerdictIcon verdict={verdict} size={14} />
              {countByVerdict?.[verdict]} {verdict}
            </span>
          ))}
      </span>
    </li>
  );
}
