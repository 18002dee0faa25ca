/** GitHub's `NAME_url` fields for paths under one URL. The sandbox serves few of them. */
export function linksUnder<Name extends string>(base: string, paths: Record<Name, string>) {
  const links = Object.entries<string>(paths).map(([name, path]) => [`${name}_url`, `${base}/${path}`]);
  return Object.fromEntries(links) as Record<`${Name}_url`, string>;
}

/** GitHub's `_links` field. */
export function hrefs<Name extends string>(urls: Record<Name, string>) {
  const links = Object.entries<string>(urls).map(([name, href]) => [name, { href }]);
  return Object.fromEntries(links) as Record<Name, { href: string }>;
}
