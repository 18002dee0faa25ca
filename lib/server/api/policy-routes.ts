import { z } from "zod";
import {
  enterpriseSettings,
  organizationSettings,
  personalSettings,
  repositorySettings,
} from "../../domain/admin-requests.ts";
import { approval } from "../../domain/responses.ts";
import { route } from "./route.ts";

// Settings are strict as requests. As responses they are left open, so that a new setting breaks no client.
const settings = z.object(personalSettings.shape).meta({ id: "PersonalSettings" });
const repositoryPolicy = z.object(repositorySettings.shape).meta({ id: "RepositoryPolicy" });
const organizationPolicy = z.object(organizationSettings.shape).meta({ id: "OrganizationPolicy" });
const enterprisePolicy = z.object(enterpriseSettings.shape).meta({ id: "EnterprisePolicy" });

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
  route("GET /repos/{owner}/{repo}/policy", "getRepositoryPolicy", "Get the policy", {
    response: repositoryPolicy,
    handle: (operations, { actor, repository }) => operations.getRepositoryPolicy(actor, repository),
  }),
  route("PATCH /repos/{owner}/{repo}/policy", "updateRepositoryPolicy", "Change the policy", {
    body: repositorySettings.partial().meta({ id: "RepositoryPolicyPatch" }),
    response: repositoryPolicy,
    handle: (operations, { actor, repository, body }) => operations.updateRepositoryPolicy(actor, repository, body),
  }),
  route("GET /orgs/{org}/policy", "getOrganizationPolicy", "Get the policy", {
    response: organizationPolicy,
    handle: (operations, { actor, name }) => operations.getOrganizationPolicy(actor, name),
  }),
  route("PATCH /orgs/{org}/policy", "updateOrganizationPolicy", "Change the policy", {
    body: organizationSettings.partial().meta({ id: "OrganizationPolicyPatch" }),
    response: organizationPolicy,
    handle: (operations, { actor, name, body }) => operations.updateOrganizationPolicy(actor, name, body),
  }),
  route("GET /enterprises/{slug}/policy", "getEnterprisePolicy", "Get the policy", {
    response: enterprisePolicy,
    handle: (operations, { actor, name }) => operations.getEnterprisePolicy(actor, name),
  }),
  route("PATCH /enterprises/{slug}/policy", "updateEnterprisePolicy", "Change the policy", {
    body: enterpriseSettings.partial().meta({ id: "EnterprisePolicyPatch" }),
    response: enterprisePolicy,
    handle: (operations, { actor, name, body }) => operations.updateEnterprisePolicy(actor, name, body),
  }),
];
