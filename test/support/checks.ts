import { HTTP_FILE, TIMEOUT_FACT } from "./stack.ts";

export const RAISED = { "src/http.ts": HTTP_FILE.replace("= 5", "= 30") };
export const TYPED = { "src/http.ts": HTTP_FILE.replace(" = 5", ": number = 5") };

export const places = ({ annotations }) => annotations.map(({ path, start_line }) => `${path}:${start_line}`);
export const section = ({ summary }, heading) => summary.split("### ").find((part) => part.startsWith(heading)) ?? "";
export const listed = (check, heading) => [...new Set(section(check, heading).match(/[0-9a-f-]{36}/g))];

export function checkSteps(stack) {
  return {
    writer: () => stack.github("writer"),
    edit: (id, request) => stack.api("writer").patch(`/memories/${id}`, request),
    /** A repository with the timeout's fact, and a pull request that makes these changes. */
    async changing(files, options = {}) {
      const repo = await stack.repository(undefined, options);
      const fact = await stack.store(repo, TIMEOUT_FACT);
      const number = await stack.pull(repo, files);
      return { repo, fact, number, ref: `refs/pull/${number}/head`, check: () => stack.check(repo, number) };
    },
  };
}
