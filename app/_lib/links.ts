export type Query = Record<string, string | undefined>;

export interface RepositoryName {
  owner: string;
  name: string;
}

export type SearchParams = Promise<Record<string, string | string[] | undefined>>;

export interface RouteProps<Params> {
  params: Promise<Params>;
  searchParams: SearchParams;
}

/** Reads the named query parameters. An empty one is undefined, and a repeated one gives its first value. */
export async function readQuery(searchParams: SearchParams, ...names: string[]): Promise<Query> {
  const given = await searchParams;
  return Object.fromEntries(names.map((name) => [name, [given[name]].flat()[0] || undefined]));
}

export function withQuery(path: string, query: Query = {}): string {
  const search = `${new URLSearchParams(Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1])))}`;
  return search ? `${path}?${search}` : path;
}

export const SESSION_ENDED = "Your sign-in has ended, so nothing was changed.";

export function signInPath(returnTo: string, error?: string): string {
  return withQuery("/sign-in", { callbackUrl: returnTo, error });
}

export function repositoryPath({ owner, name }: RepositoryName): string {
  return `/repos/${encodeURIComponent(owner)}/${encodeURIComponent(name)}`;
}

export function factPath(repository: RepositoryName, id: string): string {
  return `${repositoryPath(repository)}/facts/${encodeURIComponent(id)}`;
}

export function githubFileUrl(
  repositoryUrl: string,
  commit: string,
  path: string,
  range: { start: number; end: number } | null,
): string {
  const lines = range ? `#L${range.start}${range.end > range.start ? `-L${range.end}` : ""}` : "";
  return `${repositoryUrl}/blob/${commit}/${path.split("/").map(encodeURIComponent).join("/")}${lines}`;
}

export function entityPath({ type, name }: { type: "organization" | "enterprise"; name: string }): string {
  return `/${type === "enterprise" ? "enterprises" : "orgs"}/${encodeURIComponent(name)}`;
}

/** The query of a repository's list of facts. A fact's pages carry it along, so that the way back keeps the filters. */
export const LIST_PARAMETERS = [
  "ref",
  "q",
  "sort",
  "state",
  "verification",
  "subject",
  "author",
  "source",
  "delivered",
  "folder",
  "file",
  "cursor",
];

/** Whether that query leaves out any active fact. */
export function isFiltered(query: Query): boolean {
  return Object.entries(query).some(([name, value]) => value && !["ref", "sort", "cursor"].includes(name));
}
