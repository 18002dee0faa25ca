import { Link } from "@/app/_components/link.tsx";
import { totalOf, VerdictBar, type VerdictCounts } from "@/app/_components/verdict.tsx";
import { plural } from "@/app/_lib/format.ts";
import { type Query, withQuery } from "@/app/_lib/links.ts";

const todoItems = [
  ["stale", "to correct"],
  ["edited", "to confirm"],
] as const;

/** All active facts on the branch being viewed, whatever the list below is filtered by. */
export function Health({ path, query, counts }: { path: string; query: Query; counts: VerdictCounts }) {
  const total = totalOf(counts);
  if (total === 0) return null;
  const open = todoItems.filter(([verdict]) => counts[verdict]);
  return (
    <section aria-label="Health" className="box flex flex-col gap-2 px-4 py-3">
      <div className="flex flex-wrap items-baseline gap-x-4">
        <p className="mr-auto">
          <strong className="text-base">{(counts.verified ?? 0).toLocaleString("en-US")}</strong> of{" "}
          {plural(total, "fact")} verified
        </p>
        {open.map(([verdict, chore]) => (
          <Link key={verdict} className="link" href={withQuery(path, { ref: query.ref, verification: verdict })}>
            {counts[verdict]} {chore}
          </Link>
        ))}
        {open.length === 0 && <span className="text-muted">None is stale or edited</span>}
      </div>
      <VerdictBar counts={counts} />
    </section>
  );
}
