import type { Annotation, PostedAnnotation } from "../domain/check-annotations.ts";
import { type Client, PAGE_SIZE } from "./client.ts";
import { address, type RepositoryAddress } from "./directory.ts";

const CHECK_NAME = "Ibid";
const ANNOTATIONS_PER_REQUEST = 50;

export interface CheckResult {
  conclusion: "success" | "neutral" | "failure" | "skipped";
  title: string;
  summary: string;
}

export interface CheckUpdate extends CheckResult {
  /** Absent for a commit that has no run yet. */
  id: bigint | undefined;
  headCommit: string;
  detailsUrl: string;
  /** Added to those that the run has. */
  annotations: Annotation[];
}

export function createChecks(client: Client, appId: number) {
  return {
    /** This App's run on a commit. A workflow or another App may have one of the same name. */
    async findCheck(repository: RepositoryAddress, commit: string) {
      const query = { ...address(repository), per_page: PAGE_SIZE };
      const filters = { ref: commit, check_name: CHECK_NAME, app_id: appId, filter: "all" } as const;
      const [run] = await client.list(
        repository,
        ({ paginate, checks }) => paginate.iterator(checks.listForRef, { ...query, ...filters }),
        (run) => (run.app?.id === appId ? run : null),
      );
      if (!run) return null;
      const annotations = await client.list(
        repository,
        ({ paginate, checks }) => paginate.iterator(checks.listAnnotations, { ...query, check_run_id: run.id }),
        (annotation): PostedAnnotation => annotation,
      );
      const { title, summary } = run.output;
      return { id: BigInt(run.id), result: { conclusion: run.conclusion, title, summary }, annotations };
    },

    async writeCheck(repository: RepositoryAddress, update: CheckUpdate): Promise<void> {
      const { conclusion, title, summary } = update;
      const waiting = [...update.annotations];
      let { id } = update;
      do {
        const output = { title, summary, annotations: waiting.splice(0, ANNOTATIONS_PER_REQUEST) };
        const fields = { ...address(repository), name: CHECK_NAME, details_url: update.detailsUrl, conclusion, output };
        const run = await client.write(repository, ({ checks }) =>
          id
            ? checks.update({ ...fields, check_run_id: Number(id) })
            : checks.create({ ...fields, head_sha: update.headCommit }),
        );
        if (!run) return;
        id = BigInt(run.id);
      } while (waiting.length > 0);
    },
  };
}
