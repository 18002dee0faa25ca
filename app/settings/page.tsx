import { Link } from "@/app/_components/link.tsx";
import { ErrorNotice } from "../_components/notices.tsx";
import { Pager } from "../_components/pager.tsx";
import { attempt } from "../_lib/attempt.ts";
import { readQuery, type SearchParams, withQuery } from "../_lib/links.ts";
import { operations } from "../_lib/runtime.ts";
import { requireViewer } from "../_lib/viewer.ts";
import { BulkDelete } from "../_shared-settings/bulk-delete.tsx";
import { ExportPanel } from "../_shared-settings/export-panel.tsx";
import { Section } from "../_shared-settings/settings-shell.tsx";
import { Tokens } from "../_shared-settings/tokens.tsx";
import { Notes } from "./notes/notes.tsx";
import { Preferences } from "./preferences.tsx";
import { SettingsForm } from "./settings-form.tsx";
import { WaitingFacts } from "./waiting-facts.tsx";

export const metadata = { title: "Settings" };

const own = { type: "user" } as const;

/** Each section stands alone, so that preferences can be deleted and tokens revoked while GitHub is down. */
export default async function SettingsPage({ searchParams }: { searchParams: SearchParams }) {
  const query = await readQuery(searchParams, "q", "state", "cursor", "id", "tokens", "notes", "waiting");
  const { actor } = await requireViewer(withQuery("/settings", query));
  const [inspected, exports, tokens] = await Promise.all([
    attempt(operations().inspectSettings(actor)),
    attempt(operations().listExports(actor, own)),
    attempt(operations().listTokens(actor, own, { cursor: query.tokens })),
  ]);
  return (
    <>
      <WaitingFacts actor={actor} />
      <Section
        id="preferences"
        title="Preferences"
        description="How you like to work, most useful first. Your agents get these in every repository, so they show in any agent session that you share."
      >
        <Preferences actor={actor} query={query} inspected={inspected.value} />
      </Section>
      <Section
        id="notes"
        title="Notes"
        description="Your agents' working notes, which no other user or owner can read. Each session starts with the first 200 lines of the personal ones, in this order, and the names of the rest. A start-up hook has room for 10,000 characters in all, so with long lines it gives fewer and names the others."
      >
        <Notes actor={actor} query={query} inspected={inspected.value} />
      </Section>
      <Section
        id="memory"
        title="Memory settings"
        description="Turning a kind of memory off stops storing and recall. It deletes nothing."
      >
        <ErrorNotice message={inspected.problem?.message} />
        {inspected.value && <SettingsForm inspected={inspected.value} />}
      </Section>
      <Section
        id="data"
        title="Export and delete"
        description="Both cover all your preferences, whoever owns them and whatever the policy. An export is a JSON Lines file that only you can download, for two hours."
      >
        <ExportPanel scope={own} kind="preferences" initial={exports.value ?? []} />
        <p>
          <Link href="/import" className="link">
            Import memories from a file
          </Link>
        </p>
        <BulkDelete scope={own} kind="preferences" label="Delete all preferences" />
      </Section>
      <Section
        id="tokens"
        title="Tokens"
        description="A token lets your agents and scripts use the API as you, with the access that you have on GitHub."
      >
        <ErrorNotice message={tokens.problem?.message} />
        {tokens.value && <Tokens holder={own} tokens={tokens.value.items} />}
        <Pager
          label="Pages of tokens"
          path="/settings"
          query={query}
          section="tokens"
          nextCursor={tokens.value?.nextCursor}
        />
      </Section>
    </>
  );
}
