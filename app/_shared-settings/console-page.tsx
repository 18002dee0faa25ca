import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import type { PersonActor } from "@/lib/domain/access.ts";
import type { EntityKey } from "@/lib/operations/accounts/open-entity.ts";
import { ProblemPage } from "../_components/problem-page.tsx";
import { load } from "../_lib/attempt.ts";
import { type RouteProps, readQuery, type SearchParams, withQuery } from "../_lib/links.ts";
import { requireViewer } from "../_lib/viewer.ts";
import type { SettingsLink } from "./settings-navigation.tsx";
import { SettingsShell } from "./settings-shell.tsx";

export type ConsoleRoute<Params = object> = RouteProps<Params & { section?: string[] }>;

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

interface ConsolePageProps<Subject> {
  route: ConsoleRoute;
  base: string;
  sections: ConsoleSection<Visit & NoInfer<Subject>>[];
  /** Loads what the sections are about. It may respell `base`, since names in an address ignore case. */
  open(actor: PersonActor): Promise<{ title: ReactNode; subject: Subject; base?: string; back?: SettingsLink }>;
}

async function findSection<Props>(sections: ConsoleSection<Props>[], { params }: ConsoleRoute) {
  const { section = [] } = await params;
  return sections.find(({ slug }) => slug === section.join("/"));
}

export async function consoleMetadata<Props>(sections: ConsoleSection<Props>[], route: ConsoleRoute, name: string) {
  return { title: `${(await findSection(sections, route))?.label ?? "Not found"} · ${name}` };
}

/** Every page of a console. Not a layout, which Next does not re-render on navigation. */
export async function ConsolePage<Subject>({ route, base: askedBase, sections, open }: ConsolePageProps<Subject>) {
  const { searchParams } = route;
  const section = (await findSection(sections, route)) ?? notFound();
  const pathOf = (base: string, slug: string) => (slug ? `${base}/${slug}` : base);
  const askedPath = pathOf(askedBase, section.slug);
  // A visitor signs in first, and comes back to the same section with the same filters.
  const query = await readQuery(searchParams, ...Object.keys(await searchParams));
  const { actor } = await requireViewer(withQuery(askedPath, query));

  async function render() {
    const { title, subject, base = askedBase, back } = await open(actor);
    const links = sections.map(({ slug, label }) => ({ href: pathOf(base, slug), label }));
    return (
      <SettingsShell title={title} links={back ? [...links, back] : links}>
        {await section.render({ ...subject, actor, path: pathOf(base, section.slug), searchParams })}
      </SettingsShell>
    );
  }
  const { value: page, problem } = await load(render());
  return problem ? <ProblemPage problem={problem} plainPath={askedPath} /> : page;
}
