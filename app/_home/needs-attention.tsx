import { Link } from "@/app/_components/link.tsx";
import type { Overview, RepositorySummary } from "@/lib/operations/admin/get-overview.ts";
import { Notice } from "../_components/notices.tsx";
import { plural } from "../_lib/format.ts";
import { repositoryPath } from "../_lib/links.ts";

const SHOWN_PER_KIND = 5;

function todoItems({
  accounts,
  needsBillingEntity,
  suggestedPreferences,
  editedPreferences,
  preferencesWithSecrets,
}: Overview) {
  const inRepositories = (count: (summary: RepositorySummary) => number, say: (n: number) => string, suffix: string) =>
    accounts
      .flatMap(({ login: owner, repositories }) =>
        repositories.map((summary) => ({ owner, name: summary.name, facts: count(summary) })),
      )
      .filter(({ facts }) => facts > 0)
      .sort((a, b) => b.facts - a.facts)
      .slice(0, SHOWN_PER_KIND)
      .map(({ owner, name, facts }) => ({
        href: repositoryPath({ owner, name }) + suffix,
        text: `${say(facts)} in ${owner}/${name}`,
      }));
  const billing = {
    href: "/settings#billing",
    text: "Choose a default billing entity, so that your agents can store memories",
  };
  const preferences = {
    href: "/settings?state=suggested",
    text: `${plural(suggestedPreferences, "preference")} waiting for your approval`,
  };
  const edits = {
    href: "/settings",
    text: `${plural(editedPreferences, "edit")} of your preferences waiting for your approval`,
  };
  const secrets = {
    href: "/settings?state=hidden",
    text: `${plural(preferencesWithSecrets, "preference")} hidden for holding a credential`,
  };
  return [
    ...(preferencesWithSecrets > 0 ? [secrets] : []),
    ...inRepositories(
      ({ withSecrets }) => withSecrets,
      (facts) => `${plural(facts, "fact")} hidden for holding a credential`,
      "?state=hidden",
    ),
    ...(needsBillingEntity ? [billing] : []),
    ...(suggestedPreferences > 0 ? [preferences] : []),
    ...(editedPreferences > 0 ? [edits] : []),
    ...inRepositories(
      ({ suggested }) => suggested,
      (facts) => `${plural(facts, "fact")} waiting for approval`,
      "/suggestions",
    ),
    ...inRepositories(
      ({ countByVerdict }) => countByVerdict?.stale ?? 0,
      (facts) => plural(facts, "stale fact"),
      "?verification=stale",
    ),
  ];
}

export function NeedsAttention({ overview }: { overview: Overview }) {
  const links = todoItems(overview);
  if (links.length === 0) return null;
  return (
    <Notice tone="attention">
      <h2 className="font-semibold">Needs attention</h2>
      <ul>
        {links.map(({ href, text }) => (
          <li key={href} className="py-0.5">
            <Link className="link" href={href}>
              {text}
            </Link>
          </li>
        ))}
      </ul>
    </Notice>
  );
}
