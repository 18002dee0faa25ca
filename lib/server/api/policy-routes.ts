import { z } from "zod";
import {
  enterpriseSettings,
  organizationSettings,
  personalSettings,
  repositorySettings,
} from "../../domain/admin-requests.ts";
import { approval } from "../../domain/responses.ts";
import { route } from "./route.ts";
import { entityScopes, repositoryScope } from "./scopes.ts";

// Settings are strict as requests. As responses they are left open, so that a new setting breaks no client.
const settings = z.object(personalSettings.shape).meta({ id: "PersonalSettings" });

const policies = { Repository: repositorySettings, Organization: organizationSettings, Enterprise: enterpriseSettings };

const scopeRoutes = [repositoryScope, ...entityScopes].flatMap(({ title, path, keyOf }) => {
  const request: z.ZodObject = policies[title];
  const response = z.object(request.shape).meta({ id: `${title}Policy` });
  return [
    route(`GET ${path}/policy`, `get${title}Policy`, "Get the policy", {
      response,
      handle: (operations, input) => operations[`get${title}Policy`](input.actor, keyOf(input).name),
    }),
    route(`PATCH ${path}/policy`, `update${title}Policy`, "Change the policy", {
      body: request.partial().meta({ id: `${title}PolicyPatch` }),
      response,
      handle: (operations, input) => operations[`update${title}Policy`](input.actor, keyOf(input).name, input.body),
    }),
  ];
});

export const policyRoutes = [
  route("GET /user/settings", "getSettings", "Get your settings", {
    response: settings,
    handle: (operations, { actor }) => operations.getSettings(actor),
  }),
  route("PATCH /user/settings", "updateSettings", "Change your settings", {
    body: personalSettings.partial().meta({ id: "PersonalSettingsPatch" }),
    response: settings,
    handle: (operations, { actor, body }) => operations.updateSettings(actor, body),
  }),
  route("GET /user/approval", "getApproval", "See whether you approve each store", {
    response: approval.meta({ id: "Approval" }),
    handle: (operations, { actor }) => operations.getApproval(actor),
  }),
  ...scopeRoutes,
];
