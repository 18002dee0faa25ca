import { expect, test } from "vitest";
import { createOctokit } from "../../../lib/github/client.ts";
import { assertValidTraffic } from "../../support/github-schemas/violations.ts";
import { useRig } from "./use-rig.ts";

const rig = await useRig();

const octokit = () => createOctokit(rig.sandbox.apiUrl, { auth: rig.sandbox.users.writer.token });

function answered(path, status, body) {
  const request = { method: "GET", url: rig.sandbox.apiUrl + path, headers: {}, body: "" };
  return () => assertValidTraffic([{ request, response: { status, headers: {}, body: JSON.stringify(body) } }]);
}

test("a wrong response fails, with its route and field", async () => {
  const path = `/repos/${(await rig.newPull()).repo}/pulls/1`;
  const { body: pull } = await rig.writer.request("GET", path);
  const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}";

  expect(answered(path, 200, pull)).not.toThrow();
  expect(answered(path, 200, { ...pull, head: { ...pull.head, sha: 1 } })).toThrow(
    `${route}: 200 response.head.sha must be string`,
  );
  expect(answered(path, 200, { ...pull, merged: undefined })).toThrow(`${route}: 200 response.merged is missing`);
  expect(answered(path, 201, pull)).toThrow(`${route}: 201 response is not one that GitHub gives`);
  expect(answered(path, 502, { error: "Bad Gateway" })).toThrow(`${route}: 502 response.message is missing`);
  expect(answered("/nowhere", 200, {})).toThrow("GET /nowhere: 200 response is not one that GitHub gives");
});

test("a wrong webhook fails, with its event and field", async () => {
  const [{ payload }] = await rig.webhooksOf(() => rig.owner.createRepository("acme", "announced"));
  expect(assertValidTraffic).not.toThrow();

  await rig.sandbox.webhooks.deliver([
    { name: "repository", payload: { ...payload, sender: { ...payload.sender, id: "1" } } },
  ]);
  expect(assertValidTraffic).toThrow("webhook repository.created: payload.sender.id must be integer");
  await rig.sandbox.webhooks.deliver([{ name: "repository", payload: { ...payload, action: "painted" } }]);
  expect(assertValidTraffic).toThrow("webhook repository.painted: GitHub has no such event");
});

test.each([
  ["GET /repos/{owner}/{repo}/pulls", { state: "merged" }, "request query.state must be equal to one of"],
  ["GET /repos/{owner}/{repo}/pulls", { perPage: 5 }, "request query.perPage is unknown"],
  ["GET /repos/{owner}/{repo}/pulls/{pull_number}", { pull_number: "one" }, "request path.pull_number must be integer"],
  [
    "POST /repos/{owner}/{repo}/issues/{issue_number}/comments",
    { issue_number: 1, body: 1 },
    "request body.body must be string",
  ],
  ["PATCH /repos/{owner}/{repo}/pulls/{pull_number}", { pull_number: 1, titel: "A" }, "request body.titel is unknown"],
  ["DELETE /user", {}, "request is for a route that GitHub does not have"],
])("a wrong request from Ibid fails: %s %j", async (route, fields, fault) => {
  // The request is at fault whatever the sandbox answers, which here is 404.
  await expect(octokit().request(route, { owner: "acme", repo: "absent", ...fields })).rejects.toMatchObject({
    status: 404,
  });
  expect(assertValidTraffic).toThrow(`${route}: ${fault}`);
});
