import type { AuditAction } from "@/lib/domain/admin-requests.ts";
import type { AuditView } from "@/lib/operations/admin/list-audit.ts";
import { capitalize, plural } from "../_lib/format.ts";

const NAMED = 10;

const settingNames: Record<string, string> = {
  facts: "access for facts",
  requireApproval: "approval",
  checkConclusion: "the check's conclusion",
  selectedRepositories: "the selected repositories",
  selectedOrganizations: "the selected organizations",
  retentionDays: "retention",
  sensitivePaths: "the sensitive paths",
  model: "use of the model",
  ownsPreferences: "ownership of members' preferences",
  connection: "the provider",
  chosenModel: "the model",
  defaultBillingEntity: "the default billing entity",
};

const fieldNames: Record<string, string> = {
  fact: "text",
  paths: "the files that it applies to",
  replaces: "what it replaces",
  wordings: "earlier wordings",
};

export function nameAction(action: string): string {
  return capitalize(action.replace(/[._]/g, " "));
}

/** A bulk delete's entry has a count, and names the people who had the most. */
function describeDeletion(kind: string, { actor, details, target, repository }: AuditView): string {
  const verb = details.rejected ? "rejected" : "deleted";
  const noun = details.rejected ? "suggestion" : kind;
  if (typeof details.count !== "number") return `${verb} a ${noun}${repository ? ` in ${repository}` : ""}`;
  const people = details.people as { login: string; count: number }[];
  const owner = repository ?? target;
  const place = people.length === 1 && people[0]?.login === owner ? "" : ` in ${owner}`;
  if (people[0]?.count === details.count) {
    const whose = people[0].login === actor ? "their own" : `${people[0].login}'s`;
    return `${verb} ${details.count.toLocaleString("en-US")} of ${whose} ${noun}s${place}`;
  }
  const deleted = `${verb} ${plural(details.count, noun)}${place}`;
  const rest = people.reduce((left, { count }) => left - count, details.count);
  const shares = people.map(({ login, count }) => `${count.toLocaleString("en-US")} of ${login}'s`);
  if (shares.length === 0) return `${deleted} that no person wrote`;
  return `${deleted}: ${shares.join(", ")}${rest > 0 ? ` and ${rest.toLocaleString("en-US")} more` : ""}`;
}

function describeValue(setting: string, value: unknown): string {
  if (value === null || value === undefined) return "not set";
  if (typeof value === "boolean") return value ? "on" : "off";
  if (setting === "retentionDays") return plural(Number(value), "day");
  if (typeof value === "object" && "login" in value && "type" in value) return `the ${value.type} ${value.login}`;
  if (typeof value === "object" && "baseUrl" in value) return value.baseUrl ? `${value.baseUrl}` : "not set";
  return value === "delegate" ? "“let organizations decide”" : `“${value}”`;
}

function describeDifference(verb: string, list: unknown[], without: unknown[]): string[] {
  const excluded = new Set(without);
  const names = list.filter((name) => !excluded.has(name));
  const rest = names.length > NAMED ? ` and ${(names.length - NAMED).toLocaleString("en-US")} more` : "";
  return names.length > 0 ? [`${verb} ${names.slice(0, NAMED).join(", ")}${rest}`] : [];
}

export function describeChange({ setting, from, to }: AuditView["details"], whose = ""): string {
  const key = String(setting);
  const changed = `changed ${settingNames[key] ?? key}${whose}`;
  if (!Array.isArray(from) || !Array.isArray(to)) {
    return `${changed} from ${describeValue(key, from)} to ${describeValue(key, to)}`;
  }
  const differences = [...describeDifference("added", to, from), ...describeDifference("removed", from, to)];
  return `${changed}: ${differences.join("; ") || "reordered"}`;
}

/** What the actor did, to follow their name. */
export function describeEntry(entry: AuditView): string {
  const { action, target, details, repository } = entry;
  const noun = details.scope === "user" ? "preference" : "fact";
  const memory = `a ${noun}`;
  const place = repository ? ` in ${repository}` : "";
  const fields = Array.isArray(details.fields) ? details.fields.map((name) => fieldNames[name] ?? name) : [];
  const exported = `an export of ${details.user ? `${details.user}'s ` : ""}${details.kind}${place}`;
  const sentences: Record<AuditAction, () => string> = {
    "memory.created": () => `stored ${memory}${place}`,
    "memory.edited": () => `edited ${memory}${place}${fields.length > 0 ? ` (${fields.join(", ")})` : ""}`,
    "memory.rejected": () => `rejected an edit of ${memory}${place}`,
    "memory.approved": () => `approved ${memory}${place}`,
    "memory.deleted": () => describeDeletion(noun, entry),
    "note.created": () => "created a note",
    "note.edited": () => "edited a note",
    "note.approved": () => "approved a note",
    "note.deleted": () => describeDeletion("note", entry),
    "export.requested": () => `requested ${exported}`,
    "export.completed": () =>
      `completed an export of ${plural(Number(details.memories), details.kind === "facts" ? "fact" : "preference")}${details.user ? ` of ${details.user}` : ""}${place}`,
    "export.downloaded": () => `downloaded ${exported}`,
    "policy.changed": () => describeChange(details, ` for ${target}`),
    "settings.opted_out": () => `turned ${details.setting} off for themselves`,
    "settings.opted_in": () => `turned ${details.setting} on for themselves`,
    "settings.changed": () => describeChange(details),
    "token.created": () =>
      `created the ${details.readOnly ? "read-only " : ""}${details.scope ? `${details.scope} ` : ""}token “${details.name}”${place}`,
    "token.revoked": () =>
      `revoked ${details.name ? `the token “${details.name}”` : "a token"}${place}${details.cause ? ` (${details.cause})` : ""}`,
    "model.chosen": () => `chose the model ${target} at ${details.baseUrl}${details.newKey ? ", with a new key" : ""}`,
    "model.removed": () => `turned off the model ${target}`,
  };
  return sentences[action as AuditAction]?.() ?? `${nameAction(action)}${place}`;
}

/** The short id that search takes, for an entry about one memory. */
export function describeTarget({ action, target, details }: AuditView): string | undefined {
  if (!action.startsWith("memory.") || "count" in details) return undefined;
  return `${details.scope === "user" ? "Preference" : "Fact"} ID ${target.slice(0, 8)}`;
}
