import { randomUUID } from "node:crypto";
import { eventually } from "../stack.ts";
import { agentRows } from "./agent-rows.ts";
import { importRows } from "./import-rows.ts";
import { learningRows } from "./learning-rows.ts";
import { loginRows } from "./login-rows.ts";
import { noteRows } from "./note-rows.ts";
import { operatorRows } from "./operator-rows.ts";

// One row for each operation and kind of thing that it acts on:
//   on        the kinds of target
//   needs     the least standing there
//   writes    refused to read-only tokens
//   admin     refused to tokens with the scope memory
//   adminForOthers  the same, unless the target is the caller's own
//   machines  open to the repository's machine tokens
//   personal  gives out preferences, so refused to a token that is bound to code review
//   pagesOnly refused to every token
//   args      the operation's arguments after the actor, with whatever they name made afresh
//   route     the same as a request

const memory = () => ({ fact: `Rule ${randomUUID()} holds`, citations: 'User input: "so it is"' });
const newFact = async (target, { stack }) => (await stack.store(target.name, memory(), target.admin)).id;
const newPreference = async (target, { stack }) =>
  (await stack.api(target.name).post("/user/preferences", memory())).body.memory.id;
const newMemory = (target, context) => (target.kind === "repository" ? newFact : newPreference)(target, context);

async function newToken(target, { stack, caller }) {
  const holder = target.kind === "user" ? (caller.login ?? "writer") : target.admin;
  return (await stack.api(holder).post(`${target.path}/tokens`, { name: "To revoke" })).body.id;
}

async function newExport(target, { stack }) {
  const api = stack.api(target.name);
  const { id } = (await api.post("/orgs/acme/exports", { kind: "facts" })).body;
  await eventually(() => stack.context.db.export.findUniqueOrThrow({ where: { id, state: "ready" } }));
  return id;
}

const entities = ["organization", "enterprise"];
const row = (operation, on, needs, args, route?, flags = {}) => ({
  operation,
  on: [on].flat(),
  needs,
  args,
  route,
  ...flags,
});
const [writes, machines, personal] = [{ writes: true }, { machines: true }, { personal: true }];
const admin = { admin: true };
const administers = { ...writes, ...admin };

const named = (input?) => (target) => [target.name, input];
const keyed =
  (...rest) =>
  (target) => [target.key, ...rest];
const at = (method, suffix) => (target, args) => [
  method,
  target.path + suffix,
  method === "GET" || method === "DELETE" ? undefined : args.at(-1),
];
const byId =
  (method, suffix = "") =>
  (_, [id, input]) => [method, `/memories/${id}${suffix}`, method === "GET" ? undefined : input];
const withMemory = (input?) => async (target, context) => [await newMemory(target, context), input];

/** A memory that waits for approval, written by none of the callers. */
async function withSuggestion(target, context) {
  const id = await newMemory(target, context);
  await context.stack.context.db.memory.update({ where: { id }, data: { state: "suggested", writtenBy: "machine" } });
  return [id, {}];
}

/** A fact that shares no term with its code, and so is due for a re-check from the start. */
async function withDueFact(target, { stack }) {
  const { id } = await stack.store(target.name, { ...memory(), citations: "src/http.ts:1" }, target.admin);
  return [id, { answer: "holds" }];
}

const policyRows = (level, kind, needs) => [
  row(`get${level}Policy`, kind, needs, named(), at("GET", "/policy")),
  row(`inspect${level}Policy`, kind, needs, named()),
  row(`preview${level}Policy`, kind, needs, named({}), undefined, kind === "repository" ? {} : personal),
  row(`update${level}Policy`, kind, needs, named({}), at("PATCH", "/policy"), administers),
];

const tokenRows = (kind, needs) => [
  row("createToken", kind, needs, keyed({ name: "New" }), at("POST", "/tokens"), administers),
  row("listTokens", kind, needs, keyed({}), at("GET", "/tokens"), admin),
  row(
    "revokeToken",
    kind,
    needs,
    async (target, context) => [target.key, await newToken(target, context)],
    (target, [, id]) => ["DELETE", `${target.path}/tokens/${id}`],
    administers,
  ),
];

const ownedRows = (kind, flags) => [
  row("listOwned", entities, "owner", keyed(kind, {}), at("GET", `/${kind}`), flags),
  row("deleteOwned", entities, "owner", keyed(kind, {}), at("DELETE", `/${kind}`), { ...flags, ...administers }),
  row("previewDeletion", entities, "owner", keyed(kind, {}), undefined, flags),
  row("requestExport", entities, "owner", keyed({ kind }), at("POST", "/exports"), flags),
];

export const rows = [
  ...agentRows,
  ...loginRows,
  ...importRows,
  ...learningRows,
  ...noteRows,
  ...operatorRows,
  row(
    "recall",
    "repository",
    "read",
    ({ name }) => [{ repository: name }],
    (_, [body]) => ["POST", "/recall", body],
    machines,
  ),
  row(
    "getStatus",
    "repository",
    "read",
    ({ name }) => [{ repository: name }],
    ({ name }) => ["GET", `/status?repository=${name}`],
    machines,
  ),
  row(
    "recallCandidates",
    "repository",
    "read",
    ({ name }) => [{ repository: name }],
    (_, [body]) => ["POST", "/recall/candidates", body],
    machines,
  ),
  row(
    "recallAffected",
    "repository",
    "read",
    ({ name }) => [{ repository: name, paths: ["src/http.ts"] }],
    (_, [body]) => ["POST", "/recall/affected", body],
    machines,
  ),
  row("listGroups", "repository", "write", named(), undefined, machines),
  row(
    "settleGroup",
    "repository",
    "write",
    async (target, context) => [target.name, { keep: await newFact(target, context), replaces: [] }],
    undefined,
    administers,
  ),
  row("listFacts", "repository", "write", named({}), at("GET", "/facts"), machines),
  row("listRechecks", "repository", "write", named({}), at("GET", "/rechecks"), machines),
  row("browseRechecks", "repository", "write", named({}), undefined, machines),
  row("answerRecheck", "repository", "write", withDueFact, byId("POST", "/recheck"), { ...writes, ...machines }),
  row("browseFacts", "repository", "write", named({}), undefined, machines),
  row(
    "inspectFact",
    "repository",
    "write",
    async (target, context) => [target.name, await newFact(target, context), {}],
    undefined,
    machines,
  ),
  row("storeFact", "repository", "write", ({ name }) => [name, memory()], at("POST", "/facts"), {
    ...writes,
    ...machines,
  }),
  row("getMemory", "repository", "write", withMemory({}), byId("GET"), machines),
  row("voteOnMemory", "repository", "write", withMemory({ direction: "upvote" }), byId("POST", "/votes"), {
    ...writes,
    ...machines,
  }),
  row("confirmMemory", "repository", "write", withMemory({}), byId("POST", "/confirm"), { ...writes, ...machines }),
  row("confirmMemory", "repository", "write", withSuggestion, byId("POST", "/confirm"), administers),
  row("rejectMemory", "repository", "write", withSuggestion, byId("POST", "/reject"), administers),
  row("deleteWordings", "repository", "write", withMemory(), byId("DELETE", "/wordings"), writes),
  row("editMemory", "repository", "write", withMemory({ reason: "Because" }), byId("PATCH"), writes),
  row("deleteMemory", "repository", "write", withMemory(), byId("DELETE"), writes),
  row("deleteSelectedFacts", "repository", "write", named({ ids: [] }), undefined, administers),
  row("previewRestored", "repository", "write", keyed({ ids: [] })),
  row("deleteAllFacts", "repository", "admin", named(), at("DELETE", "/facts"), administers),
  row("deleteOwned", "repository", "admin", keyed("facts", {}), undefined, administers),
  row("previewDeletion", "repository", "admin", keyed("facts", {})),
  row("requestExport", "repository", "write", keyed({ kind: "facts" }), at("POST", "/exports")),
  row("listExports", "repository", "write", keyed()),
  row("listAudit", "repository", "admin", keyed({}), at("GET", "/audit"), admin),
  ...policyRows("Repository", "repository", "admin"),
  ...tokenRows("repository", "admin"),

  row("getMemory", "preference", "sponsor", withMemory({}), byId("GET"), personal),
  row("deleteMemory", "preference", "sponsor", withMemory(), byId("DELETE"), {
    ...writes,
    ...personal,
    adminForOthers: true,
  }),
  row("rejectMemory", "preference", "self", withSuggestion, byId("POST", "/reject"), { ...administers, ...personal }),
  row("deleteWordings", "preference", "self", withMemory(), byId("DELETE", "/wordings"), { ...writes, ...personal }),
  row("editMemory", "preference", "self", withMemory({ reason: "Because" }), byId("PATCH"), { ...writes, ...personal }),
  row("confirmMemory", "preference", "self", withMemory({}), byId("POST", "/confirm"), { ...writes, ...personal }),
  row("confirmMemory", "preference", "self", withSuggestion, byId("POST", "/confirm"), { ...administers, ...personal }),
  row("voteOnMemory", "preference", "self", withMemory({ direction: "upvote" }), byId("POST", "/votes"), {
    ...writes,
    ...personal,
  }),

  row("storePreference", "user", "self", () => [memory()], at("POST", "/preferences"), { ...writes, ...personal }),
  row("listPreferences", "user", "self", () => [{}], at("GET", "/preferences"), personal),
  row("browsePreferences", "user", "self", () => [{}], undefined, personal),
  row("deleteSelectedPreferences", "user", "self", () => [{ ids: [] }], undefined, { ...administers, ...personal }),
  row("previewRestored", "user", "self", keyed({ ids: [] }), undefined, personal),
  row("deleteAllPreferences", "user", "self", () => [], at("DELETE", "/preferences"), { ...administers, ...personal }),
  row("deleteOwned", "user", "self", keyed("preferences", {}), undefined, { ...administers, ...personal }),
  row("previewDeletion", "user", "self", keyed("preferences", {}), undefined, personal),
  row("requestExport", "user", "self", keyed({ kind: "preferences" }), at("POST", "/exports"), personal),
  row("listExports", "user", "self", keyed()),
  row("listAudit", "user", "self", keyed({}), at("GET", "/audit"), admin),
  row("getSettings", "user", "self", () => [], at("GET", "/settings")),
  row("listWaitingFacts", "user", "self", () => []),
  row("inspectSettings", "user", "self", () => []),
  row("updateSettings", "user", "self", () => [{}], at("PATCH", "/settings"), administers),
  ...tokenRows("user", "self"),

  row("getUsage", entities, "owner", keyed(), at("GET", "/usage")),
  row("getUsage", "repository", "write", keyed(), at("GET", "/usage"), machines),
  row("describeEntity", entities, "owner", keyed()),
  row("summarizeEntity", entities, "owner", keyed(), undefined, personal),
  row("browseOwnedFacts", entities, "owner", keyed({})),
  row("listPeople", entities, "owner", keyed({}), undefined, personal),
  row("explainPolicy", entities, "owner", keyed({ user: "two-orgs" })),
  row("listExports", entities, "owner", keyed()),
  row("listAudit", entities, "owner", keyed({}), at("GET", "/audit"), admin),
  ...ownedRows("facts", {}),
  ...ownedRows("preferences", personal),
  ...policyRows("Organization", "organization", "owner"),
  ...policyRows("Enterprise", "enterprise", "owner"),

  row(
    "getExport",
    "export",
    "self",
    async (...context) => [await newExport(...context)],
    (_, [id]) => ["GET", `/exports/${id}`],
  ),
  row(
    "downloadExport",
    "export",
    "self",
    async (...context) => [await newExport(...context)],
    (_, [id]) => ["GET", `/exports/${id}/download`],
  ),
];

/** These establish who is asking, or take only what GitHub shows to the asker's own token. Other tests cover them. */
export const withoutTarget = [
  "authenticate",
  "signIn",
  "startSession",
  "resumeSession",
  "endSession",
  "redeemLogin",
  "getOverview",
];
