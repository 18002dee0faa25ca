import Form from "next/form";
import { ErrorNotice } from "../_components/notices.tsx";
import { attempt } from "../_lib/attempt.ts";
import { readQuery } from "../_lib/links.ts";
import { operations } from "../_lib/runtime.ts";
import type { EntityVisit } from "../_shared-settings/console-page.tsx";
import { Section } from "../_shared-settings/settings-shell.tsx";
import { AccessVerdicts } from "./access-verdicts.tsx";
import { SuggestingInput } from "./suggesting-input.tsx";

export async function checkAccess({ actor, entity, organizations, path, searchParams }: EntityVisit) {
  const query = await readQuery(searchParams, "user", "repository");
  const user = query.user?.trim();
  const repository = query.repository?.trim() || undefined;
  const [people, { largestRepositories }, answer] = await Promise.all([
    operations().listPeople(actor, entity, {}),
    operations().summarizeEntity(actor, entity),
    // An unknown person or repository is a form error, not a 404 page.
    user ? attempt(operations().explainPolicy(actor, entity, { user, repository })) : undefined,
  ]);
  return (
    <Section title="Check access" description="See what one person's agents may do, and which level decides it.">
      <Form action={path} className="flex flex-col items-start gap-3">
        <div className="grid w-full gap-3 sm:grid-cols-2">
          <SuggestingInput
            label="Person"
            hint="The GitHub login of any member or collaborator."
            name="user"
            defaultValue={query.user}
            suggestions={people.items.map(({ login }) => login)}
            required
          />
          <SuggestingInput
            label="Repository"
            hint={`Such as ${organizations[0]}/name. Leave it empty to check preferences only.`}
            name="repository"
            defaultValue={query.repository}
            suggestions={largestRepositories.map(({ owner, name }) => `${owner}/${name}`)}
          />
        </div>
        <button type="submit" className="button button-primary">
          Check
        </button>
      </Form>
      <ErrorNotice message={answer?.problem?.message} />
      <div aria-live="polite" className="flex flex-col gap-4">
        {answer?.value && <AccessVerdicts {...answer.value} />}
      </div>
    </Section>
  );
}
