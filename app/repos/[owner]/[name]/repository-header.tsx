import { DownloadIcon, GearIcon, MarkGithubIcon } from "@primer/octicons-react";
import Link from "next/link";
import { Label, Notice } from "@/app/_components/notices.tsx";
import { plural } from "@/app/_lib/format.ts";
import { type Query, withQuery } from "@/app/_lib/links.ts";
import type { Operations } from "@/lib/operations/index.ts";

interface RepositoryHeaderProps {
  page: Awaited<ReturnType<Operations["browseFacts"]>>;
  path: string;
  query: Query;
}

/** The repository's name, where to go from it, and what keeps its facts from agents. */
export function RepositoryHeader({ page, path, query }: RepositoryHeaderProps) {
  const { repository, isAdmin, policy, suggested } = page;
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
          <Link href={`${path}/export`} prefetch={false} className="button">
            <DownloadIcon />
            Export
          </Link>
          {isAdmin && (
            <Link href={`${path}/settings`} prefetch={false} className="button">
              <GearIcon />
              Settings
            </Link>
          )}
        </nav>
      </div>
      {!policy.allowed && (
        <Notice tone="attention">
          {policy.detail} Agents neither store nor get these facts. You can still see, export and delete them.
        </Notice>
      )}
      {suggested > 0 && query.state !== "suggested" && (
        <Notice tone="done">
          <Link className="link" href={withQuery(path, { ref: query.ref, state: "suggested" })}>
            {plural(suggested, "fact")} waiting for approval
          </Link>
          . Agents get a fact only once it is approved.
        </Notice>
      )}
    </>
  );
}
