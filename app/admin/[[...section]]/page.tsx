import { ProblemPage } from "@/app/_components/problem-page.tsx";
import { load } from "@/app/_lib/attempt.ts";
import type { SearchParams } from "@/app/_lib/links.ts";
import { type ConsoleSection, findSection, linksTo, openSection, type Visit } from "@/app/_owner-console/section.ts";
import { SettingsShell } from "@/app/_shared-settings/settings-shell.tsx";
import { installations } from "../_operator/installations.tsx";
import { jobs } from "../_operator/jobs.tsx";
import { model } from "../_operator/model.tsx";

const BASE = "/admin";

const sections: ConsoleSection<Visit>[] = [
  { slug: "", label: "Model", render: model },
  { slug: "installations", label: "Installations", render: installations },
  { slug: "jobs", label: "Failing jobs", render: jobs },
];

interface Props {
  params: Promise<{ section?: string[] }>;
  searchParams: SearchParams;
}

export async function generateMetadata({ params }: Props) {
  return { title: `${findSection(sections, (await params).section)?.label ?? "Not found"} · This server` };
}

export default async function AdminPage({ params, searchParams }: Props) {
  const { section, visit } = await openSection(sections, BASE, (await params).section, searchParams);
  const { value: content, problem } = await load(section.render(visit));
  if (problem) return <ProblemPage problem={problem} plainPath={visit.path} />;
  return (
    <SettingsShell title="This server" links={linksTo(BASE, sections)}>
      {content}
    </SettingsShell>
  );
}
