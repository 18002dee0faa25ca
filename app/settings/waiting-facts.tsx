import { Link } from "@/app/_components/link.tsx";
import type { Actor } from "@/lib/domain/access.ts";
import { DecisionButtons } from "../_components/decision-buttons.tsx";
import { EditDiff } from "../_components/edit-diff.tsx";
import { ErrorNotice, Notice } from "../_components/notices.tsx";
import { attempt } from "../_lib/attempt.ts";
import { plural } from "../_lib/format.ts";
import { factPath, repositoryPath } from "../_lib/links.ts";
import { operations } from "../_lib/runtime.ts";
import { Section } from "../_shared-settings/settings-shell.tsx";
import { FactRow } from "../repos/[owner]/[name]/fact-row.tsx";

export async function WaitingFacts({ actor }: { actor: Actor }) {
  const { value, problem } = await attempt(operations().listWaitingFacts(actor));
  if (problem) return <ErrorNotice message={`Facts that wait for approval cannot be listed. ${problem.message}`} />;
  const { items, total, unlisted } = value;
  if (total + unlisted === 0) return null;
  const more = total > items.length ? ` These are ${items.length} of ${total.toLocaleString("en-US")}.` : "";
  return (
    <Section
      id="waiting"
      title="Facts that wait for approval"
      description={`You or your agents wrote these. No agent gets them until they are approved.${more}`}
    >
      {unlisted > 0 && (
        <Notice tone="attention" role="status">
          {plural(unlisted, "waiting fact")} cannot be shown until GitHub confirms your access. Try again shortly.
        </Notice>
      )}
      <ul aria-label="Facts that wait for approval" className="box divide-y empty:hidden">
        {items.map(({ memory, repository, mayApprove }) => (
          <li key={memory.id} className="flex flex-col gap-2 px-4 py-3">
            <Link className="link wrap-anywhere self-start" href={`${repositoryPath(repository)}/suggestions`}>
              {repository.owner}/{repository.name}
            </Link>
            <FactRow fact={memory} href={factPath(repository, memory.id)} />
            {memory.approved && <EditDiff approved={memory.approved} proposed={memory} />}
            <DecisionButtons
              id={memory.id}
              revision={memory.revision}
              isEdit={Boolean(memory.approved)}
              mayApprove={mayApprove}
            />
          </li>
        ))}
      </ul>
    </Section>
  );
}
