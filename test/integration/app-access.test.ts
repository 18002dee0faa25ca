import { expect, test } from "vitest";
import { manifestAccess } from "../../lib/base/app-access.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack({ variables: { IBID_ALLOWED_ACCOUNTS: "acme,acme-labs" } });
const get = () => stack.api("enterprise-owner").get("/admin/app");

test("the operator learns what an older App lacks, and then who has yet to accept it", async () => {
  const { admin, url, faults } = stack.sandbox;
  const complete = { missingPermissions: [], missingEvents: [], pendingInstallations: [] };
  expect((await get()).body).toEqual({
    ...complete,
    owner: { type: "organization", name: "acme" },
    settingsUrl: `${url}/organizations/acme/settings/apps/ibid`,
    allowedAccounts: ["acme", "acme-labs"],
  });

  const { merge_queues: _, ...older } = manifestAccess.permissions;
  const events = manifestAccess.events.filter((event) => event !== "merge_group");
  admin.changeApp({ permissions: { ...older, checks: "read" }, events });
  const missingPermissions = [
    { name: "checks", access: "write", without: expect.stringContaining("No check") },
    { name: "merge_queues", access: "read", without: expect.stringContaining("merge queue") },
  ];
  expect((await get()).body).toMatchObject({
    ...complete,
    missingPermissions,
    missingEvents: [{ name: "merge_group" }],
  });

  admin.changeApp(manifestAccess);
  await admin.acceptPermissions("acme");
  const pendingInstallations = [{ account: "acme-labs", missingPermissions }];
  expect((await get()).body).toMatchObject({ ...complete, pendingInstallations });

  admin.transferApp("acme-corp");
  expect((await get()).body.settingsUrl).toBe(`${url}/enterprises/acme-corp/settings/apps/ibid`);
  faults.set({ kind: "failing", match: /GET \/app$/ });
  expect(await get()).toMatchObject({ status: 503, body: { code: "github_unavailable" } });
});
