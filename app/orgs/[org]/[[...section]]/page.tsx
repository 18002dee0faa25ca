import { EntityConsole, sections } from "@/app/_owner-console/entity-console.tsx";
import { type ConsoleRoute, consoleMetadata } from "@/app/_shared-settings/console-page.tsx";

export async function generateMetadata(route: ConsoleRoute<{ org: string }>) {
  return consoleMetadata(sections, route, (await route.params).org);
}

export default async function OrganizationPage(route: ConsoleRoute<{ org: string }>) {
  return <EntityConsole asked={{ type: "organization", name: (await route.params).org }} route={route} />;
}
