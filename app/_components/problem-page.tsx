import type { Problem } from "../_lib/attempt.ts";
import { Link } from "./link.tsx";
import { EmptyState } from "./notices.tsx";
import { SavedNotice } from "./saved-notice.tsx";

const titles: Partial<Record<Problem["code"], string>> = {
  forbidden: "You need more access for this page",
  ref_not_found: "No such branch or commit",
  github_unavailable: "GitHub cannot be reached",
};

/** `plainPath` is the same page without the parameters that may be at fault. */
export function ProblemPage({ problem, plainPath }: { problem: Problem; plainPath: string }) {
  const [href, label] = problem.code === "forbidden" ? ["/", "Your repositories"] : [plainPath, "Start over"];
  return (
    <>
      <SavedNotice />
      <EmptyState level={1} title={titles[problem.code] ?? "This page cannot be shown"}>
        <p className="text-muted">{problem.message}</p>
        <Link href={href} className="button">
          {label}
        </Link>
      </EmptyState>
    </>
  );
}
