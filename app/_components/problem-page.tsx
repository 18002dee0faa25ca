import type { Problem } from "../_lib/attempt.ts";
import { withQuery } from "../_lib/links.ts";
import { pageAddress } from "../_lib/page-address.ts";
import { EmptyState } from "./notices.tsx";
import { SavedNotice } from "./saved-notice.tsx";

const titles: Partial<Record<Problem["code"], string>> = {
  forbidden: "You need more access for this page",
  ref_not_found: "No such branch or commit",
  github_unavailable: "GitHub cannot be reached",
};

/** `plainPath` is the same page without the parameters that may be at fault. */
export async function ProblemPage({ problem, plainPath }: { problem: Problem; plainPath: string }) {
  const { code, message, concernsOneAccount } = problem;
  const { path, query } = await pageAddress();
  const links: Partial<Record<Problem["code"], [href: string, label: string]>> = {
    forbidden: ["/", "Your repositories"],
    github_unavailable: [withQuery(path, query), "Try again"],
  };
  const [href, label] = links[code] ?? [plainPath, "Start over"];
  const title = concernsOneAccount ? "GitHub refuses Ibid's requests" : titles[code];
  return (
    <>
      <SavedNotice />
      <EmptyState level={1} title={title ?? "This page cannot be shown"}>
        <p className="text-muted">{message}</p>
        <a href={href} className="button">
          {label}
        </a>
      </EmptyState>
    </>
  );
}
