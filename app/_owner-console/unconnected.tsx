import { Link } from "../_components/link.tsx";
import type { Usage } from "../_components/usage-charts.tsx";
import { plural } from "../_lib/format.ts";
import { Chart } from "./charts.tsx";
import { type InConsole, repositoryLink } from "./repository-link.ts";

const SHOWN = 12;

export function Unconnected({ entity, days, unconnected: { count, repositories } }: Usage & InConsole) {
  const note =
    count === 0
      ? `An agent has asked for each repository's facts in the last ${days.length} days.`
      : `${plural(count, "repository", "repositories")} that no agent has asked about in the last ${days.length} days.`;
  const rest = repositories.slice(SHOWN);
  return (
    <Chart title={count > 0 ? "No agent connected" : "Every repository is connected"} note={note}>
      {count > 0 && <Names entity={entity} repositories={repositories.slice(0, SHOWN)} />}
      {rest.length > 0 && (
        <details>
          <summary className="mb-3 cursor-pointer text-muted">
            {count > repositories.length ? `The next ${rest.length}, by number of facts` : `${rest.length} more`}
          </summary>
          <Names entity={entity} repositories={rest} />
        </details>
      )}
    </Chart>
  );
}

function Names({ entity, repositories }: Pick<Usage["unconnected"], "repositories"> & InConsole) {
  return (
    <ul className="grid gap-x-4 gap-y-1 sm:grid-cols-2 lg:grid-cols-3">
      {repositories.map(({ owner, name }) => (
        <li key={`${owner}/${name}`} className="wrap-anywhere">
          <Link className="link" href={repositoryLink(entity, { owner, name })}>
            {owner}/{name}
          </Link>
        </li>
      ))}
    </ul>
  );
}
