import { Link } from "../_components/link.tsx";
import type { Usage } from "../_components/usage-charts.tsx";
import { plural } from "../_lib/format.ts";
import { repositoryPath } from "../_lib/links.ts";
import { Chart } from "./charts.tsx";

const SHOWN = 12;

export function Unconnected({ days, unconnected: { count, repositories } }: Usage) {
  const note =
    count === 0
      ? `An agent has asked for each repository's facts in the last ${days.length} days.`
      : `${plural(count, "repository", "repositories")} that no agent has asked about in the last ${days.length} days.`;
  const rest = repositories.slice(SHOWN);
  return (
    <Chart title="No agent connected" note={note}>
      {count > 0 && <Names repositories={repositories.slice(0, SHOWN)} />}
      {rest.length > 0 && (
        <details>
          <summary className="mb-3 cursor-pointer text-muted">
            {count > repositories.length ? `The next ${rest.length}, by number of facts` : `${rest.length} more`}
          </summary>
          <Names repositories={rest} />
        </details>
      )}
    </Chart>
  );
}

function Names({ repositories }: Pick<Usage["unconnected"], "repositories">) {
  return (
    <ul className="grid gap-x-4 gap-y-1 sm:grid-cols-2 lg:grid-cols-3">
      {repositories.map(({ owner, name }) => (
        <li key={`${owner}/${name}`} className="wrap-anywhere">
          <Link className="link" href={repositoryPath({ owner, name })}>
            {owner}/{name}
          </Link>
        </li>
      ))}
    </ul>
  );
}
