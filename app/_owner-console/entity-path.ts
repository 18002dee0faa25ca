import type { EntityVisit } from "./section.ts";

export function entityPath({ type, name }: EntityVisit["entity"]): string {
  return `/${type === "enterprise" ? "enterprises" : "orgs"}/${encodeURIComponent(name)}`;
}
