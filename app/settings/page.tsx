import Link from "next/link";
import { Tokens } from "../_admin/tokens.tsx";
import { ProblemPage } from "../_components/problem-page.tsx";
import { load } from "../_lib/attempt.ts";
import { readQuery, type SearchParams, withQuery } from "../_lib/links.ts";
import { operations } from "../_lib/runtime.ts";
import { requireViewer } from "../_lib/viewer.ts";

export const metadata = { title: "Settings" };

export default async function SettingsPage({ searchParams }: { searchParams: SearchParams }) {
  const { actor } = await requireViewer("/settings");
  const { value: tokens, problem } = await load(
    operations().listTokens(actor, { type: "user" }, await readQuery(searchParams, "cursor")),
  );
  if (problem) return <ProblemPage problem={problem} plainPath="/settings" />;
  return (
    <div className="mx-auto flex w-full max-w-2xl flex-col gap-4">
      <h1 className="border-b pb-2 font-semibold text-2xl">Tokens</h1>
      <p className="text-muted">
        A token lets your agents and scripts use the API as you, with the access that you have on GitHub.
      </p>
      <Tokens holder={{ type: "user" }} tokens={tokens.items} />
      {tokens.nextCursor && (
        <Link className="button self-center" href={withQuery("/settings", { cursor: tokens.nextCursor })}>
          Older tokens
        </Link>
      )}
    </div>
  );
}
