import type { components } from "@octokit/openapi-types";
import type { Annotation, PostedAnnotation } from "../domain/check-annotations.ts";
import type { Client } from "./client.ts";
import { address, type RepositoryAddress } from "./directory.ts";

type Schemas = components["schemas"];

const CHECK_NAME = "Ibid";
const ANNOTATIONS_PER_REQUEST = 50;

export interface CheckResult {
  conclusion: "success" | "neutral" | "failure";
  title: string;
  summary: string;
}

export interface PostedCheck {
  id: bigint;
  result: Record<keyof CheckResult, string | null>;
  annotations: PostedAnnotation[];
}

export interface CheckUpdate extends CheckResult {
  /** Absent for a commit that has no run yet. */
  id: bigint | undefined;
  headCommit: string;
  detailsUrl: string;
  /** Added to those that the run has. */
  annotations: Annotation[];
}

export type Checks = ReturnType<typeof createChecks>;

export function createChecks(client: Client, appId: number) {
  const runs = "/repos/{owner}/{repo}/check-runs";

  return {
    /** This App's run on a commit. A workflow or another App may have one of the same name. */
    async findCheck(repository: RepositoryAddress, commit: string): Promise<PostedCheck | null> {
      const query = { ...address(repository), commit, check_name: CHECK_NAME, app_id: appId, filter: "all" };
      const path = "/repos/{owner}/{repo}/commits/{commit}/check-runs";
      const run = (await client.list<Schemas["check-run"]>(repository, path, query)).find(
        ({ app }) => app?.id === appId,
      );
      if (!run) return null;
      const id = BigInt(run.id);
      const { title, summary } = run.output;
      const annotations = await client.list<PostedAnnotation>(
        repository,
        `${runs}/${id}/annotations`,
        address(repository),
      );
      return { id, result: { conclusion: run.conclusion, title, summary }, annotations };
    },

    async writeCheck(repository: RepositoryAddress, update: CheckUpdate): Promise<void> {
      const { conclusion, title, summary } = update;
      const waiting = [...update.annotations];
      let { id } = update;
      do {
        const output = { title, summary, annotations: waiting.splice(0, ANNOTATIONS_PER_REQUEST) };
        const fields = { ...address(repository), name: CHECK_NAME, details_url: update.detailsUrl, conclusion, output };
        const run = await (id
          ? client.send<Schemas["check-run"]>(repository, `PATCH ${runs}/${id}`, fields)
          : client.send<Schemas["check-run"]>(repository, `POST ${runs}`, { ...fields, head_sha: update.headCommit }));
        if (!run) return;
        id = BigInt(run.id);
      } while (waiting.length > 0);
    },
  };
}
