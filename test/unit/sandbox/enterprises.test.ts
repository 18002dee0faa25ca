import { expect, test } from "vitest";
import { withToken } from "./rig.ts";
import { useRig } from "./use-rig.ts";

const rig = await useRig();
const { sandbox } = rig;
const { admin } = sandbox;

const QUERY = `query Owners($login: String!, $after: String) { organization(login: $login) { databaseId
  enterpriseOwners(first: 100, after: $after) { nodes { databaseId login } pageInfo { hasNextPage endCursor } } } }`;

async function ask(login: string, { asker = login, query = QUERY } = {}) {
  const response = await fetch(`${sandbox.url}/api/graphql`, {
    method: "POST",
    headers: { authorization: `token ${await rig.installationToken(asker)}` },
    body: JSON.stringify({ query, variables: { login, after: null } }),
  });
  expect(response.status).toBe(200);
  const { data, errors } = await response.json();
  return { errors, owners: data?.organization?.enterpriseOwners.nodes };
}

test("enterprise owners are told only to the organization's own installation, unless hidden", async () => {
  expect((await ask("acme")).owners).toEqual([{ databaseId: 105, login: "enterprise-owner" }]);
  expect((await ask("globex")).owners).toEqual([]);
  expect((await ask("acme", { asker: "globex" })).errors).toMatchObject([{ type: "FORBIDDEN" }]);
  expect((await ask("acme", { query: "{ viewer { login } }" })).errors).toHaveLength(1);
  admin.hideEnterpriseOwners(true);
  expect((await ask("acme")).errors).toMatchObject([{ type: "FORBIDDEN" }]);
  admin.hideEnterpriseOwners(false);
});

test("a rate limit on GraphQL is a 200 with an error, at both addresses", async () => {
  const bot = withToken(sandbox, await rig.installationToken("acme"));
  const askBesideRest = () => bot.request("POST", "/graphql", { query: QUERY, variables: { login: "acme" } });
  sandbox.faults.set({ kind: "rate-limited", match: /^POST \/graphql$/, times: 2 });
  expect((await ask("acme")).errors).toMatchObject([{ type: "RATE_LIMITED" }]);
  expect(await askBesideRest()).toMatchObject({ status: 200, body: { errors: [{ type: "RATE_LIMITED" }] } });
  expect((await askBesideRest()).body.data.organization.databaseId).toBe(201);
});

test("a change of enterprise shows only in later webhooks and in GraphQL", async () => {
  const events = await rig.webhooksOf(async () => {
    admin.setEnterprise("globex", { id: 302, slug: "globex-corp", owners: ["solo"] });
    admin.setEnterprise("acme-labs", null);
    for (const organization of ["globex", "acme-labs"]) await admin.addEmptyRepositories(organization, ["a"]);
  });
  expect(events.map(({ payload }) => payload.enterprise?.slug)).toEqual(["globex-corp", undefined]);
  expect((await ask("globex")).owners).toMatchObject([{ login: "solo" }]);
});
