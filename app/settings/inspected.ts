import type { EntityName } from "@/lib/domain/memory.ts";
import type { Operations } from "@/lib/operations/index.ts";

export type Inspected = Awaited<ReturnType<Operations["inspectSettings"]>>;

/** An organization and an enterprise may share a name. */
export function keyOfEntity(entity: EntityName | null): string {
  return entity ? `${entity.type} ${entity.login}` : "";
}
