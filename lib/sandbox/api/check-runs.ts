import { type Context, Hono } from "hono";
import { z } from "zod";
import { found, HttpError } from "../http-error.ts";
import { isInstalledOn, requireRoleOrApp } from "../model/access.ts";
import { publish } from "../model/publish.ts";
import { type CheckRun, timestamp } from "../model/state.ts";
import { annotationsJson, checkRunJson, checkSuiteJson } from "../shapes/check-runs.ts";
import { repositoryEvent } from "../shapes/events.ts";
import { commitNamed } from "./contents.ts";
import { contextOf, pageOf, type RepositoryEnv, readBody } from "./context.ts";

const longText = z.string().refine((text) => Buffer.byteLength(text) <= 65_535, "is longer than 65,535 bytes");
const annotation = z.object({
  path: z.string(),
  start_line: z.int().positive(),
  end_line: z.int().positive(),
  annotation_level: z.enum(["notice", "warning", "failure"]),
  message: longText,
  title: z.string().max(255).optional(),
  raw_details: longText.optional(),
});
const runEdits = z
  .object({
    name: z.string().min(1),
    status: z.enum(["queued", "in_progress", "completed"]),
    conclusion: z.enum(["action_required", "cancelled", "failure", "neutral", "success", "skipped", "timed_out"]),
    details_url: z.string(),
    external_id: z.string(),
    output: z.object({
      title: z.string(),
      summary: longText,
      text: longText.optional(),
      annotations: z.array(annotation).max(50).default([]),
    }),
  })
  .partial();
const newRun = runEdits.extend({ name: z.string().min(1), head_sha: z.string() });

function applyEdits(run: CheckRun, edits: z.output<typeof runEdits>): void {
  const status = edits.conclusion ? "completed" : (edits.status ?? run.status);
  const conclusion = status === "completed" ? (edits.conclusion ?? run.conclusion) : null;
  if (status === "completed" && !conclusion) throw new HttpError(422, "A completed check run needs a conclusion");
  run.status = status;
  run.conclusion = conclusion;
  run.completedAt = conclusion && timestamp();
  run.name = edits.name ?? run.name;
  run.detailsUrl = edits.details_url ?? run.detailsUrl;
  run.externalId = edits.external_id ?? run.externalId;
  if (!edits.output) return;
  const { title, summary, text = null, annotations } = edits.output;
  run.output = { title, summary, text };
  run.annotations.push(...annotations);
}

function runJson({ var: { world, repository } }: Context<RepositoryEnv>, run: CheckRun) {
  return checkRunJson(world, repository, run);
}

function chosenRun(c: Context<RepositoryEnv>): CheckRun {
  return found(c.var.repository.checkRuns.find(({ id }) => id === Number(c.req.param("id"))));
}

/** Writers may call this too, since the sandbox has no Re-run button. */
async function requestRerun(c: Context<RepositoryEnv>, of: "run" | "suite"): Promise<Response> {
  const { world, caller, repository } = c.var;
  const context = contextOf(c, requireRoleOrApp(world.state, caller, repository, "write"));
  const run = chosenRun(c);
  const action = "rerequested";
  await publish(
    world,
    of === "run"
      ? repositoryEvent(context, "check_run", { action, check_run: runJson(c, run) })
      : repositoryEvent(context, "check_suite", { action, check_suite: await checkSuiteJson(world, repository, run) }),
  );
  return c.json({}, 201);
}

export const checkRunRoutes = new Hono<RepositoryEnv>()
  .post("/check-runs/:id/rerequest", (c) => requestRerun(c, "run"))
  .post("/check-suites/:id/rerequest", (c) => requestRerun(c, "suite"))
  .on(["POST", "PATCH"], "/check-runs/*", async (c, next) => {
    if (!isInstalledOn(c.var.caller, c.var.repository))
      throw new HttpError(403, "You must authenticate via a GitHub App");
    await next();
  })
  .post("/check-runs", async (c) => {
    const { world, repository } = c.var;
    const fields = await readBody(c, newRun);
    const headSha = await commitNamed(c, fields.head_sha);
    const run: CheckRun = {
      id: world.nextId(),
      headSha,
      name: fields.name,
      status: "queued",
      conclusion: null,
      detailsUrl: null,
      externalId: null,
      startedAt: timestamp(),
      completedAt: null,
      output: { title: null, summary: null, text: null },
      annotations: [],
    };
    applyEdits(run, fields);
    repository.checkRuns.push(run);
    world.save();
    return c.json(runJson(c, run), 201);
  })
  .patch("/check-runs/:id", async (c) => {
    const run = chosenRun(c);
    applyEdits(run, await readBody(c, runEdits));
    c.var.world.save();
    return c.json(runJson(c, run));
  })
  .get("/check-runs/:id", (c) => c.json(runJson(c, chosenRun(c))))
  .get("/check-runs/:id/annotations", (c) =>
    c.json(pageOf(c, annotationsJson(c.var.world, c.var.repository, chosenRun(c)))),
  )
  .get("/commits/:ref{.+}/check-runs", async (c) => {
    const sha = await commitNamed(c, c.req.param("ref"));
    const { check_name, status, filter } = c.req.query();
    const runs = c.var.repository.checkRuns
      .filter((run) => run.headSha === sha && (!check_name || run.name === check_name))
      .reverse()
      .filter((run, _, newestFirst) => filter === "all" || newestFirst.find(({ name }) => name === run.name) === run)
      .filter((run) => !status || run.status === status);
    return c.json({ total_count: runs.length, check_runs: pageOf(c, runs).map((run) => runJson(c, run)) });
  });
