type GitConfig = [key: string, value: string][];

export interface Repositories {
  /** The owner/name that the branch pushes to. */
  repository: string | null;
  /** The owner/name of a fork's upstream, or of a remote on GitHub if the branch pushes elsewhere. */
  upstream: string | null;
}

/** Takes the output of `git config --null --list`. */
export function repositoriesOf(listing: string, branch: string | null): Repositories {
  const config = parseConfig(listing);
  const first = (key: string) => config.find(([name]) => name === key)?.[1];
  const last = (key: string) => config.findLast(([name]) => name === key)?.[1];
  const remotes = config.flatMap(([key]) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const ofBranch = (key: string) => (branch === null ? undefined : last(`branch.${branch}.${key}`));

  // Git accepts a URL in place of a remote's name, and `gh pr checkout` writes one.
  const fetchesFrom = (remote: string) => nameAt(config, first(`remote.${remote}.url`) ?? remote, ["insteadof"]);
  const pushesTo = (remote: string) => {
    const pushUrl = first(`remote.${remote}.pushurl`);
    if (pushUrl) return nameAt(config, pushUrl, ["insteadof"]);
    return nameAt(config, first(`remote.${remote}.url`) ?? remote, ["pushinsteadof", "insteadof"]);
  };

  const tracked = ofBranch("remote") === "." ? undefined : ofBranch("remote");
  const usual = remotes.includes("origin") ? "origin" : (remotes.find((name) => name !== "upstream") ?? remotes[0]);
  // A branch created from the upstream tracks it, but that does not mean that it is pushed there.
  const pushRemote = ofBranch("pushremote") ?? last("remote.pushdefault") ?? (tracked === "upstream" ? usual : tracked);
  const remote = pushRemote ?? usual;
  const repository = remote ? pushesTo(remote) : null;
  // A branch that is pushed to another forge reads from whichever remote is on GitHub.
  const candidates = ["upstream", tracked, "origin", ...(repository ? [] : remotes)];
  const sources = candidates.map((name) => (name ? fetchesFrom(name) : null));
  return { repository, upstream: sources.find((name) => name && !isSameRepository(name, repository)) ?? null };
}

/** The remotes that fetch from this repository. Their tracking branches show what has been pushed. */
export function remotesOf(listing: string, repository: string): string[] {
  const config = parseConfig(listing);
  return config
    .filter(
      ([key, url]) => key.startsWith("remote.") && isSameRepository(nameAt(config, url, ["insteadof"]), repository),
    )
    .flatMap(([key]) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
}

function parseConfig(listing: string): GitConfig {
  return listing.split("\0").map((entry) => {
    const [key = "", ...value] = entry.split("\n");
    return [key, value.join("\n")];
  });
}

export function isSameRepository(one: string | null | undefined, other: string | null | undefined): boolean {
  return Boolean(one) && one?.toLowerCase() === other?.toLowerCase();
}

/** An `insteadOf` rule may point at a local mirror, whose path has no owner. Then the original URL is used. */
function nameAt(config: GitConfig, url: string, rules: string[]): string | null {
  const rewritten = rules.map((rule) => rewrite(config, url, rule)).find(Boolean);
  return repositoryOfUrl(rewritten ?? url) ?? repositoryOfUrl(url);
}

function rewrite(config: GitConfig, url: string, rule: string): string | undefined {
  const [longest] = config
    .filter(([key, prefix]) => key.startsWith("url.") && key.endsWith(`.${rule}`) && url.startsWith(prefix))
    .sort(([, one], [, other]) => other.length - one.length);
  return longest && longest[0].slice("url.".length, -rule.length - 1) + url.slice(longest[1].length);
}

/** GitHub Enterprise and SSH aliases can have any host name, so only hosts that are clearly not GitHub are skipped. */
const otherForge =
  /^(?:[a-z+]+:\/\/)?[^/:]*(?:gitlab|bitbucket|codeberg|gitea|forgejo|gitee|azure\.com|visualstudio\.com|sr\.ht|heroku)/i;

function repositoryOfUrl(url: string): string | null {
  if (otherForge.test(url.trim().replace(/^([a-z+]+:\/\/)?[^/]*@/i, "$1"))) return null;
  const form = url.includes("://") ? /^(?!file:)[a-z+]+:\/\/[^/]+\/(.+)$/i : /^[^/\\:]{2,}:(.+)$/;
  const path = form
    .exec(url.trim())?.[1]
    ?.replace(/(?<!\/)\/+$/, "")
    .replace(/\.git$/, "");
  return /(?:^|\/)(\w[\w-]*\/(?!\.+$)[\w.-]+)$/.exec(path ?? "")?.[1] ?? null;
}
