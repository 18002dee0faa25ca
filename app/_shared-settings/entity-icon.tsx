import { GlobeIcon, OrganizationIcon, PersonIcon } from "@primer/octicons-react";
import type { EntityName } from "@/lib/domain/memory.ts";

const icons = { organization: OrganizationIcon, enterprise: GlobeIcon, user: PersonIcon };

export function EntityLabel({ entity }: { entity: EntityName }) {
  const Icon = icons[entity.type];
  return (
    <span className="wrap-anywhere">
      <Icon aria-label={entity.type} className="mr-1 inline" />
      {entity.login}
    </span>
  );
}
