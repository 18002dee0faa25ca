import type { Query } from "@/app/_lib/links.ts";
import type { ResultOf } from "@/app/_lib/runtime.ts";
import type { PersonActor } from "@/lib/domain/access.ts";
import type { EntityName } from "@/lib/domain/memory.ts";

export type Inspected = ResultOf<"inspectSettings">;

export interface ListProps {
  actor: PersonActor;
  query: Query;
  /** Absent while GitHub cannot say where the person belongs. */
  inspected: Inspected | undefined;
}

/** An organization and an enterprise may share a name. */
export function keyOfEntity(entity: EntityName | null): string {
  return entity ? `${entity.type} ${entity.login}` : "";
}
