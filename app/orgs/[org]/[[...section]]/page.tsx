import type { SearchParams } from "@/app/_lib/links.ts";
import { consoleTitle, EntityConsole } from "@/app/_owner-console/entity-console.tsx";

interface Props {
  params: Promise<{ org: string; section?: string[] }>;
  searchParams: SearchParams;
}

export async function generateMetadata({ params }: Props) {
  const { org, section } = await params;
  return { title: consoleTitle(org, section) };
}

export default async function OrganizationPage({ params, searchParams }: Props) {
  const { org, section } = await params;
  return <EntityConsole asked={{ type: "organization", name: org }} segments={section} searchParams={searchParams} />;
}
