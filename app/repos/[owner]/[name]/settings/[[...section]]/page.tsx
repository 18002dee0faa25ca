import { type RepositoryName, repositoryPath } from "@/app/_lib/links.ts";
import { ConsolePage, type ConsoleRoute, consoleMetadata } from "@/app/_shared-settings/console-page.tsx";
import { sections } from "../sections.tsx";

export async function generateMetadata(route: ConsoleRoute<RepositoryName>) {
  const { owner, name } = await route.params;
  return consoleMetadata(sections, route, `${owner}/${name}`);
}

export default async function RepositorySettingsPage(route: ConsoleRoute<RepositoryName>) {
  const asked = await route.params;
  const scope = { type: "repository", name: `${asked.owner}/${asked.name}` } as const;
  const back = { href: repositoryPath(asked), label: "Back to the facts" };
  const open = async () => ({ title: scope.name, subject: { scope }, back });
  return <ConsolePage route={route} base={`${back.href}/settings`} sections={sections} open={open} />;
}
