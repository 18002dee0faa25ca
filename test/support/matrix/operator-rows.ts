import { randomUUID } from "node:crypto";

/**
 * The server's settings are one person's and hidden from all others, as an export is. So these rows take that target,
 * whose person has a token of every kind, and make them the operator.
 */
function row(operation, method, path, input?) {
  return {
    operation,
    on: ["export"],
    needs: "self",
    async args(target, { stack }) {
      stack.context.operators = [target.name];
      return input ? [await input(stack)] : [];
    },
    route: (_, [given]) => [
      method,
      `/admin/${path.replace(":id", given)}`,
      method !== "GET" && typeof given === "object" ? given : undefined,
    ],
    writes: true,
    admin: true,
  };
}

const choice = async (stack) => (await stack.modelServer()).choice();

async function failedJob({ context }) {
  const failure = { attempts: 23, cause: "Error", givenUp: true, failedAt: context.clock.now() };
  const data = { id: randomUUID(), name: "sweep", key: "all", data: { ownerId: "0" }, ...failure };
  return (await context.db.failedJob.create({ data })).id;
}

export const operatorRows = [
  row("getModel", "GET", "model"),
  row("listModels", "POST", "model/list", (stack) => choice(stack).then(({ model: _, ...provider }) => provider)),
  row("chooseModel", "PUT", "model", choice),
  row("removeModel", "DELETE", "model"),
  row("getApp", "GET", "app"),
  row("listInstallations", "GET", "installations", () => ({})),
  { ...row("getCatchUp", "GET", ""), route: undefined },
  row("startCatchUp", "POST", "catch-up"),
  row("listFailedJobs", "GET", "jobs", () => ({})),
  row("retryJob", "POST", "jobs/:id/retry", failedJob),
  row("dismissJob", "DELETE", "jobs/:id", failedJob),
];
