import { readdirSync, readFileSync } from "node:fs";
import { Octokit } from "@octokit/rest";
import { expect, test } from "vitest";
import { grants } from "../../lib/base/app-access.ts";
import { appManifest } from "../../lib/domain/setup.ts";
import { acceptedPermissions } from "../../lib/sandbox/api/permissions.ts";
import { receives } from "../../lib/sandbox/model/app-settings.ts";
import { takenEvents } from "../../lib/server/webhooks/events.ts";
import { registerHandlers } from "../../lib/server/webhooks/handlers.ts";

const { default_permissions: permissions, default_events: events } = appManifest({}, "https://ibid.example.com");
const FIX = "lib/base/app-access.ts lacks these. Add them there, and an upgrade step to CHANGELOG.md";

/** Each "METHOD /path" that the gateway's source names, as a method of Octokit or as a string. */
function gatewayRequests() {
  const { rest } = new Octokit();
  const folder = new URL("../../lib/github/", import.meta.url);
  const source = readdirSync(folder)
    .map((name) => readFileSync(new URL(name, folder), "utf8"))
    .join("\n");
  const methods = [...source.matchAll(/\b(\w+)\.(\w+)\b/g)]
    .flatMap(([, scope, name]) => rest[scope]?.[name]?.endpoint?.DEFAULTS ?? [])
    .map(({ method, url }) => `${method} ${url}`);
  return [...new Set([...methods, ...source.match(/(?<=")(?:GET|POST|PUT|PATCH|DELETE) \/[^"]+/g)])];
}

test("the manifest subscribes to every event that is handled or stored, and to no other", () => {
  const handled = [];
  registerHandlers({ on: (name) => handled.push(name.split(".")[0]) }, {});
  const stored = Object.keys(takenEvents);
  const unsubscribed = [...handled, ...stored].filter((event) => !receives({ permissions, events }, event));
  expect(unsubscribed, FIX).toEqual([]);
  const dropped = [...handled, ...events].filter((event) => !stored.includes(event));
  expect(dropped, "lib/server/webhooks/events.ts lacks these").toEqual([]);
});

test("the manifest permits every request of the gateway", () => {
  // The others are about the App itself or a person, and need no permission.
  const governed = gatewayRequests().filter((request) => / \/(?:repos|orgs)(?!.*\/installation$)/.test(request));
  expect(governed).toContain("POST /repos/{owner}/{repo}/check-runs");
  const refused = governed
    .map((request) => ({ request, needs: acceptedPermissions(...request.split(" ")) }))
    .filter(({ needs }) => !needs.some(({ name, access }) => grants(permissions[name], access)));
  expect(refused, `${FIX}. Where "needs" is empty, add the route to lib/sandbox/api/permissions.ts`).toEqual([]);
});
