import type { SearchParams } from "@/app/_lib/links.ts";
import { consoleTitle, EntityConsole } from "@/app/_owner-console/entity-console.tsx";

interface Props {
  params: Promise<{ slug: string; section?: string[] }>;
  searchParams: SearchParams;
}

export async function generateMetadata({ params }: Props) {
  const { slug, section } = await params;
  return { title: consoleTitle(slug, section) };
}

export default async function EnterprisePage({ params, searchParams }: Props) {
  const { slug, section } = await params;
  return <EntityConsole asked={{ type: "enterprise", name: slug }} segments={section} searchParams={searchParams} />;
}
