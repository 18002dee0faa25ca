import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import type { PersonActor } from "@/lib/domain/access.ts";
import type { EntityKey } from "@/lib/operations/accounts/open-entity.ts";
import { readQuery, type SearchParams, withQuery } from "../_lib/links.ts";
import { requireViewer } from "../_lib/viewer.ts";

export interface Visit {
  actor: PersonActor;
  /** The section's path, without the query. */
  path: string;
  searchParams: SearchParams;
}

export interface EntityVisit extends Visit {
  entity: { type: EntityKey["type"]; name: string };
  organizations: string[];
}

/** One page of a console. The page awaits `render`, so that it can handle the errors of its operations. */
export interface ConsoleSection<Props> {
  slug: string;
  label: string;
  render(props: Props): Promise<ReactNode>;
}

export function findSection<Props>(sections: ConsoleSection<Props>[], segments: string[] = []) {
  return sections.find(({ slug }) => slug === segments.join("/"));
}

export function sectionPath(base: string, slug: string): string {
  return slug ? `${base}/${slug}` : base;
}

export function linksTo(base: string, sections: { slug: string; label: string }[]) {
  return sections.map(({ slug, label }) => ({ href: sectionPath(base, slug), label }));
}

/** A visitor signs in first, and comes back to the same section with the same filters. */
export async function openSection<Props>(
  sections: ConsoleSection<Props>[],
  base: string,
  segments: string[] | undefined,
  searchParams: SearchParams,
): Promise<{ section: ConsoleSection<Props>; visit: Visit }> {
  const section = findSection(sections, segments) ?? notFound();
  const path = sectionPath(base, section.slug);
  const query = await readQuery(searchParams, ...Object.keys(await searchParams));
  const { actor } = await requireViewer(withQuery(path, query));
  return { section, visit: { actor, path, searchParams } };
}
