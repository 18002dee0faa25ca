import { Validator } from "@seriousme/openapi-schema-validator";
import { beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { bindOperations } from "../../lib/operations/index.ts";
import { apiRoutes } from "../../lib/server/api/routes.ts";
import { apiClient } from "../support/http.ts";
import { TIMEOUT_FACT, useStack } from "../support/stack.ts";

const stack = useStack();

let document;
let operations;
beforeAll(async () => {
  document = (await apiClient(stack.url, undefined).get("/openapi.json")).body;
  operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, method, path })),
  );
});

test("the document needs no token, is valid OpenAPI 3.1, and shows the limits", async () => {
  const validator = new Validator();
  expect([await validator.validate(structuredClone(document)), validator.version]).toEqual([{ valid: true }, "3.1"]);
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
  const { FactRequest, RecallRequest } = document.components.schemas;
  expect(FactRequest.required).toEqual(["fact"]);
  expect(FactRequest.properties).toMatchObject({
    fact: { maxLength: 1000 },
    paths: { maxItems: 20, items: { type: "string", maxLength: 1000 } },
  });
  expect(RecallRequest.required).toBeUndefined();
  expect(RecallRequest.properties.limit).toEqual({ type: "integer", minimum: 1, maximum: 1000, default: 20 });
});

test("every route is in the document", () => {
  const spell = ({ method, path }) => `${method.toUpperCase()} ${path.replace(/:\w+|\{\w+\}/g, "*")}`;
  const routes = apiRoutes(bindOperations(stack.context), () => {}).routes.filter(({ method }) => method !== "ALL");
  expect(operations.map(spell)).toEqual(expect.arrayContaining(routes.map(spell)));
});

/** The published schema with every object closed, so that a field which it does not name fails too. */
function checkerFor(schema) {
  const published = JSON.stringify({ ...schema, $defs: document.components.schemas });
  const close = (_, value) => (value?.properties ? { ...value, additionalProperties: false } : value);
  return z.fromJSONSchema(JSON.parse(published.replaceAll("#/components/schemas/", "#/$defs/"), close));
}

test("real answers match their schemas", async () => {
  const repository = await stack.repository();
  const seen = new Set();
  async function call(method, target, request?, login = "org-owner") {
    const { status, headers, body } = await stack.api(login)[method](target, request);
    const fits = ({ path }) => new RegExp(`^${path.replace(/\{\w+\}/g, "[^/]+")}(\\?|$)`).test(target);
    const operation = operations.find((operation) => operation.method === method && fits(operation));
    const described = status < 400 ? operation.responses[status] : document.components.responses.Refused;
    expect(described, `${method} ${target}: ${status}`).toBeDefined();
    if (!described.content) return expect(body).toBeUndefined();
    const { schema } = described.content[headers.get("content-type").split(";")[0]];
    if (schema) expect(checkerFor(schema).safeParse(body).error?.issues, `${method} ${target}`).toBeUndefined();
    seen.add(schema?.$ref);
    return body;
  }

  await call("patch", "/orgs/acme/policy", { preferences: "enabled", retentionDays: 30, sensitivePaths: ["keys/**"] });
  await call("patch", "/user/settings", { defaultBillingEntity: { type: "organization", login: "acme" } });
  await call("get", "/enterprises/acme-corp/policy", undefined, "enterprise-owner");
  const { model, ...provider } = (await stack.modelServer()).choice();
  await call("post", "/admin/model/list", provider, "enterprise-owner");
  await call("put", "/admin/model", { ...provider, model }, "enterprise-owner");
  for (const path of ["/admin/app", "/admin/installations", "/admin/jobs"])
    await call("get", path, undefined, "enterprise-owner");
  const repo = `/repos/${repository}`;
  const { memory } = await call("post", `${repo}/facts`, { ...TIMEOUT_FACT, source: { agent: "test" } });
  await call("post", `${repo}/facts`, { fact: "The API timeout is 9 seconds", citations: "User input: nine" });
  await call("post", "/user/preferences", { fact: "Use tabs", citations: "User input: tabs" });
  await call("post", "/user/notes", { command: "create", path: "/memories/a.md", file_text: "Be brief" }, "writer");
  await call("post", "/user/notes/import", { path: "/memories/a.md", text: "Be short" }, "writer");
  await call("get", "/user/notes", undefined, "writer");
  await call("post", "/recall", { notes: true }, "writer");
  await call("delete", "/orgs/acme/preferences?user=nobody");
  await call("post", `${repo}/tokens`, { name: "CI", expiresInDays: 1 });
  const { id } = await call("post", `${repo}/exports`, { kind: "facts" });
  await stack.settled();
  for (const path of ["/recall", "/recall/candidates"]) await call("post", path, { repository });
  await call("post", "/recall/affected", { repository, paths: ["src/http.ts"] });
  for (const path of ["facts", "facts?anchors=true", "policy", "tokens", "audit", "usage"])
    await call("get", `${repo}/${path}`);
  for (const path of ["/user/preferences", "/user/approval", "/orgs/acme/facts", "/status"]) await call("get", path);
  const pull = await stack.pull(repository, { "src/a.ts": "export default fetch(url);\n" });
  await stack
    .github("writer")
    .reviewComment(repository, pull, { body: "We always use named exports.", path: "src/a.ts", line: 1 });
  await stack.settled();
  const ids = (await call("get", `${repo}/suggestions`)).items.map((suggestion) => suggestion.id);
  expect(await call("post", `${repo}/suggestions/approve`, { ids: [...ids, "absent"] })).toMatchObject({ approved: 1 });
  await call("post", `${repo}/suggestions/reject`, { ids });
  await call("get", `${repo}/activity`);
  await call("post", `${repo}/facts`, { fact: "Deploys wait for Monday", citations: "src/http.ts:1" });
  const [due] = (await call("get", `${repo}/rechecks`)).items;
  await call("post", `/memories/${due.memory.id}/recheck`, { answer: "holds" });
  await call("post", `${repo}/backfill`, { pulls: 5 });
  await call("get", `/exports/${id}/download`);
  await call("post", `/memories/${memory.id}/confirm`, {});
  await call("post", "/votes", { id: memory.id, direction: "upvote" });
  await call("post", `/memories/${memory.id}/forget`);
  await call("delete", `${repo}/facts`);
  await stack.policy(repository, { facts: false });
  expect((await call("post", `${repo}/facts`, TIMEOUT_FACT)).blockedBy).toBe("repository");

  const answers = operations.flatMap(({ responses }) => Object.values(responses));
  const named = new Set(answers.flatMap(({ content }) => content?.["application/json"]?.schema?.$ref ?? []));
  // A sign-in needs a browser.
  expect([...named].filter((name) => !seen.has(name) && !name.includes("/Login"))).toEqual([]);
});
