import { attempt } from "@/app/_lib/attempt.ts";
import { plural } from "@/app/_lib/format.ts";
import { factPath, type RepositoryName } from "@/app/_lib/links.ts";
import { operations } from "@/app/_lib/runtime.ts";
import type { Actor } from "@/lib/domain/access.ts";
import { FactRow } from "./fact-row.tsx";
import { KeepButton } from "./keep-button.tsx";

const headings = {
  contradiction: "These contradict each other. Agents get the one that the code supports, or else the newer.",
  rewording: "These say the same. Agents get one of them.",
};

/** Facts to merge or settle, each in one click. */
export async function Groups({ actor, repository }: { actor: Actor; repository: RepositoryName }) {
  const name = `${repository.owner}/${repository.name}`;
  const { value } = await attempt(operations().listGroups(actor, name));
  if (!value || value.total === 0) return null;
  const { groups, total, uncompared } = value;
  return (
    <details className="box" open={total <= 2}>
      <summary className="cursor-pointer px-4 py-3 font-semibold">
        {plural(total, "group")} of duplicates or conflicts
      </summary>
      <p className="px-4 pb-3 text-muted">
        The fact that you keep replaces the others. They are listed under Superseded, where you can restore them.
        {total > groups.length && ` These are the first ${groups.length} groups.`}
        {uncompared > 0 && ` ${plural(uncompared, "older fact")} will be compared at your next visits.`}
      </p>
      {groups.map(({ relation, facts }) => (
        <section key={facts[0]?.id} className="border-t">
          <h2 className="bg-subtle px-4 py-2 font-medium">{headings[relation]}</h2>
          <ul>
            {facts.map((fact) => (
              <li key={fact.id} className="flex flex-col gap-x-4 gap-y-2 px-4 py-2 sm:flex-row sm:items-start">
                <FactRow fact={fact} href={factPath(repository, fact.id)} />
                <KeepButton
                  repository={name}
                  fact={{ id: fact.id, text: fact.fact, withheld: ["stale", "pending"].includes(fact.verification) }}
                  others={facts.flatMap(({ id }) => (id === fact.id ? [] : id))}
                />
              </li>
            ))}
          </ul>
        </section>
      ))}
    </details>
  );
}
