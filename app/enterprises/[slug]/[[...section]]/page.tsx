import { EntityConsole, sections } from "@/app/_owner-console/entity-console.tsx";
import { type ConsoleRoute, consoleMetadata } from "@/app/_shared-settings/console-page.tsx";

export async function generateMetadata(route: ConsoleRoute<{ slug: string }>) {
  return consoleMetadata(sections, route, (await route.params).slug);
}

export default async function EnterprisePage(route: ConsoleRoute<{ slug: string }>) {
  return <EntityConsole asked={{ type: "enterprise", name: (await route.params).slug }} route={route} />;
}
