import type { AuditAction } from "@/lib/domain/admin-requests.ts";
import type { AuditView } from "@/lib/operations/admin/list-audit.ts";
import { plural } from "../_lib/format.ts";

const NAMED = 10;

const settingNames: Record<string, string> = {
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
export function describeEntry({ action, target, details, repository }: AuditView): string {
  const memory = details.scope === "user" ? "a preference" : "a fact";
  const place = repository ? ` in ${repository}` : "";
  const fields = Array.isArray(details.fields) ? details.fields.map((name) => (name === "fact" ? "text" : name)) : [];
  const exported = `an export of ${details.user ? `${details.user}'s ` : ""}${details.kind}${place}`;
  const sentences: Record<AuditAction, () => string> = {
    "memory.created": () => `stored ${memory}${place}`,
    "memory.edited": () => `edited ${memory}${place}${fields.length > 0 ? ` (${fields.join(", ")})` : ""}`,
    "memory.rejected": () => `rejected an edit of ${memory}${place}`,
    "memory.approved": () => `approved ${memory}${place}`,
    "memory.deleted": () => `deleted ${memory}${place}`,
    "note.created": () => "created a note",
    "note.edited": () => "edited a note",
    "note.approved": () => "approved a note",
    "note.deleted": () => "deleted a note",
    "export.requested": () => `requested ${exported}`,
    "export.completed": () =>
      `completed an export of ${plural(Number(details.memories), details.kind === "facts" ? "fact" : "preference")}${place}`,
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
  return sentences[action as AuditAction]?.() ?? `${action}${place}`;
}
