import { Link } from "@/app/_components/link.tsx";
import type { Overview, RepositorySummary } from "@/lib/operations/admin/get-overview.ts";
import { Notice } from "../_components/notices.tsx";
import { plural } from "../_lib/format.ts";
import { repositoryPath } from "../_lib/links.ts";

const SHOWN_PER_KIND = 5;

type Describe = (count: number) => string;

const withSecrets = (noun: string) => (count: number) => `${plural(count, noun)} hidden for holding a credential`;
const staleFacts: Describe = (count) => plural(count, "stale fact");
const waitingFacts: Describe = (count) => `${plural(count, "fact")} waiting for approval`;
const waitingPreferences: Describe = (count) => `${plural(count, "preference")} waiting for your approval`;
const waitingEdits: Describe = (count) => `${plural(count, "edit")} of your preferences waiting for your approval`;
const waitingNotes: Describe = (count) => `${plural(count, "note")} waiting for your approval`;
const BILLING = {
  href: "/settings#billing",
  text: "Choose a default billing entity. Until then your agents store nothing, and get none of your preferences or notes",
};

function todoItems(overview: Overview) {
  const inSettings = (count: number, describe: Describe, href: string) =>
    count > 0 ? [{ href, text: describe(count) }] : [];
  const inRepositories = (count: (summary: RepositorySummary) => number, describe: Describe, suffix: string) =>
    overview.accounts
      .flatMap(({ login: owner, repositories }) =>
        repositories.map((summary) => ({ owner, name: summary.name, facts: count(summary) })),
      )
      .filter(({ facts }) => facts > 0)
      .sort((a, b) => b.facts - a.facts)
      .slice(0, SHOWN_PER_KIND)
      .map(({ owner, name, facts }) => ({
        href: repositoryPath({ owner, name }) + suffix,
        text: `${describe(facts)} in ${owner}/${name}`,
      }));
  return [
    ...inSettings(overview.preferencesWithSecrets, withSecrets("preference"), "/settings?state=hidden"),
    ...inRepositories((summary) => summary.withSecrets, withSecrets("fact"), "?state=hidden"),
    ...(overview.needsBillingEntity ? [BILLING] : []),
    ...inSettings(overview.suggestedPreferences, waitingPreferences, "/settings?state=suggested"),
    ...inSettings(overview.editedPreferences, waitingEdits, "/settings"),
    ...inSettings(overview.waitingNotes, waitingNotes, "/settings?waiting=true#notes"),
    ...inRepositories((summary) => summary.suggested, waitingFacts, "/suggestions"),
    ...inRepositories((summary) => summary.countByVerdict?.stale ?? 0, staleFacts, "?verification=stale"),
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
