import {
  BookIcon,
  ChecklistIcon,
  DownloadIcon,
  GearIcon,
  HistoryIcon,
  LightBulbIcon,
  MarkGithubIcon,
} from "@primer/octicons-react";
import { Link } from "@/app/_components/link.tsx";
import { Label, Notice } from "@/app/_components/notices.tsx";
import { plural } from "@/app/_lib/format.ts";
import { repositoryPath } from "@/app/_lib/links.ts";
import type { RepositoryHeading } from "@/lib/operations/facts/describe-repository.ts";
import { LearningProgress } from "./learning-progress.tsx";

const tabs = [
  { name: "Facts", suffix: "", Icon: BookIcon },
  { name: "Suggestions", suffix: "/suggestions", Icon: LightBulbIcon },
  { name: "Needs re-check", suffix: "/rechecks", Icon: ChecklistIcon },
  { name: "Activity", suffix: "/activity", Icon: HistoryIcon },
] as const;

type TabName = (typeof tabs)[number]["name"];

/** The repository's name, its navigation, and notices about facts that agents do not get. */
export function RepositoryHeader({ heading, tab }: { heading: RepositoryHeading; tab: TabName }) {
  const { repository, isAdmin, policy, suggested, withSecrets, learning } = heading;
  const path = repositoryPath(repository);
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <h1 className="wrap-anywhere text-2xl">
          {repository.owner} / <strong className="font-semibold">{repository.name}</strong>
        </h1>
        <Label>{repository.private ? "Private" : "Public"}</Label>
        <nav aria-label="Repository" className="flex grow flex-wrap gap-2 sm:justify-end">
          <a href={repository.url} className="button">
            <MarkGithubIcon />
            View on GitHub
          </a>
          <Link href={`${path}/export`} className="button">
            <DownloadIcon />
            Export
          </Link>
          {isAdmin && (
            <Link href={`${path}/settings`} className="button">
              <GearIcon />
              Settings
            </Link>
          )}
        </nav>
      </div>
      <RepositoryTabs
        path={path}
        current={tab}
        counts={{ Suggestions: suggested, "Needs re-check": heading.rechecks }}
      />
      <LearningProgress {...learning} />
      {!policy.allowed && (
        <Notice tone="attention">
          {policy.detail} Agents neither store nor get these facts. You can still see, export and delete them.
        </Notice>
      )}
      {withSecrets > 0 && (
        <Notice tone="danger">
          <Link className="link" href={`${path}?state=hidden`}>
            {plural(withSecrets, "fact")} hidden for holding a credential
          </Link>
          . Edit each credential out, and revoke it if it is real.
        </Notice>
      )}
      {suggested > 0 && tab === "Facts" && (
        <Notice tone="done">
          <Link className="link" href={`${path}/suggestions`}>
            {plural(suggested, "fact")} waiting for approval
          </Link>
          . Agents get only what is approved.
        </Notice>
      )}
    </>
  );
}

function RepositoryTabs({
  path,
  current,
  counts,
}: {
  path: string;
  current: TabName;
  counts: Partial<Record<TabName, number>>;
}) {
  return (
    <nav aria-label="Views" className="flex flex-wrap gap-x-2 border-b">
      {tabs.map(({ name, suffix, Icon }) => (
        <Link
          key={name}
          href={path + suffix}
          aria-current={name === current ? "page" : undefined}
          className="-mb-px flex items-center gap-2 border-transparent border-b-2 px-2 py-2 hover:border-line aria-[current]:border-(--underlineNav-borderColor-active) aria-[current]:font-semibold"
        >
          <Icon className="text-muted max-sm:hidden!" />
          {name}
          {Boolean(counts[name]) && (
            <span className="rounded-full bg-(--bgColor-neutral-muted) px-2 font-medium text-xs leading-5">
              {counts[name]?.toLocaleString("en-US")}
            </span>
          )}
        </Link>
      ))}
    </nav>
  );
}
