import { capitalize } from "../_lib/format.ts";
import { operations, type ResultOf } from "../_lib/runtime.ts";
import { describeReach } from "../_shared-policy-forms/wording.ts";
import type { EntityVisit } from "../_shared-settings/console-page.tsx";
import { Section } from "../_shared-settings/settings-shell.tsx";
import { EnterprisePolicyForm } from "./enterprise-policy-form.tsx";
import { OrganizationPolicyForm } from "./organization-policy-form.tsx";

const DESCRIPTION = "Facts and preferences have separate controls. Turning either off deletes nothing.";

export async function policy({ actor, entity: { type, name } }: EntityVisit) {
  if (type === "organization") {
    return (
      <Section title="Policy" description={DESCRIPTION}>
        <OrganizationPolicyForm login={name} {...(await operations().inspectOrganizationPolicy(actor, name))} />
      </Section>
    );
  }
  const { settings, organizations } = await operations().inspectEnterprisePolicy(actor, name);
  return (
    <>
      <Section title="Policy" description={DESCRIPTION}>
        <EnterprisePolicyForm slug={name} settings={settings} organizations={organizations.map(({ login }) => login)} />
      </Section>
      <Section title="In each organization" description="What holds once its own saved policy is applied too.">
        <OrganizationTable organizations={organizations} />
      </Section>
    </>
  );
}

type Organizations = ResultOf<"inspectEnterprisePolicy">["organizations"];

function OrganizationTable({ organizations }: { organizations: Organizations }) {
  return (
    <div className="box overflow-hidden">
      <table className="w-full text-left text-xs sm:text-sm [&_:is(th,td)]:p-2 sm:[&_:is(th,td)]:px-4">
        <thead className="bg-subtle">
          <tr>
            {["Organization", "Preferences", "Facts", "Retention"].map((heading) => (
              <th key={heading} scope="col" className="font-semibold">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {organizations.map(({ login, preferences, facts, retention }) => (
            <tr key={login} className="border-t align-top">
              <th scope="row" className="wrap-anywhere font-semibold">
                {login}
              </th>
              <td>{capitalize(preferences)}</td>
              <td>{describeReach(facts, "repositories")}</td>
              <td>
                {retention.days} days <span className="text-muted">({retention.setBy?.level ?? "default"})</span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
