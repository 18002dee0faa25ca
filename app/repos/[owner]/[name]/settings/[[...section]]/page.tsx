import { ProblemPage } from "@/app/_components/problem-page.tsx";
import { load } from "@/app/_lib/attempt.ts";
import { type RepositoryName, repositoryPath, type SearchParams } from "@/app/_lib/links.ts";
import { findSection, linksTo, openSection } from "@/app/_owner-console/section.ts";
import { SettingsShell } from "@/app/_shared-settings/settings-shell.tsx";
import { sections } from "../sections.tsx";

interface Props {
  params: Promise<RepositoryName & { section?: string[] }>;
  searchParams: SearchParams;
}

export async function generateMetadata({ params }: Props) {
  const { owner, name, section } = await params;
  return { title: `${findSection(sections, section)?.label ?? "Not found"} · ${owner}/${name}` };
}

export default async function RepositorySettingsPage({ params, searchParams }: Props) {
  const asked = await params;
  const name = `${asked.owner}/${asked.name}`;
  const base = `${repositoryPath(asked)}/settings`;
  const { section, visit } = await openSection(sections, base, asked.section, searchParams);
  const { value: content, problem } = await load(section.render({ ...visit, scope: { type: "repository", name } }));
  if (problem) return <ProblemPage problem={problem} plainPath={visit.path} />;
  const links = [...linksTo(base, sections), { href: repositoryPath(asked), label: "Back to the facts" }];
  return (
    <SettingsShell title={name} links={links}>
      {content}
    </SettingsShell>
  );
}
