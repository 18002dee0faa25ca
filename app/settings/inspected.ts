import type { Query } from "@/app/_lib/links.ts";
import type { ResultOf } from "@/app/_lib/runtime.ts";
import type { PersonActor } from "@/lib/domain/access.ts";
import type { EntityName } from "@/lib/domain/memory.ts";

export type Inspected = ResultOf<"inspectSettings">;

export interface ListProps {
  actor: PersonActor;
  query: Query;
  inspected: Inspected | undefined;
}

/** By policy or an opt-out, as opposed to a billing entity that is yet to be chosen. */
export function arePreferencesOff(inspected: Inspected | undefined): boolean {
  return inspected?.preferences?.allowed === false && !inspected.preferences.needsBillingEntity;
}

/** An organization and an enterprise may share a name. */
export function keyOfEntity(entity: EntityName | null): string {
  return entity ? `${entity.type} ${entity.login}` : "";
}
