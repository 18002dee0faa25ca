import { type Commit, isAncestor, NO_COMMIT, type Refs, readCommits } from "../git/read.ts";
import { emailOf } from "../model/accounts.ts";
import type { WebhookEvent } from "../webhooks.ts";
import { type RepositoryContext, repositoryEvent } from "./events.ts";
import { repositoryJson, repositoryUrls } from "./repositories.ts";
import type { Hook } from "./schemas.ts";

const MOST_COMMITS = 2048;

function commitJson(webUrl: string, commit: Commit) {
  const paths = (statuses: string) =>
    commit.files.filter(({ status }) => statuses.includes(status)).map(({ path }) => path);
  return {
    id: commit.sha,
    tree_id: commit.tree,
    distinct: true,
    message: commit.message,
    timestamp: commit.date,
    url: `${webUrl}/commit/${commit.sha}`,
    author: commit.author,
    committer: commit.committer,
    added: paths("A"),
    removed: paths("D"),
    modified: paths("MT"),
  } satisfies Hook<"webhook-push">["head_commit"];
}

export async function pushEvent(
  context: RepositoryContext,
  ref: string,
  oldRefs: Refs,
  newRefs: Refs,
): Promise<WebhookEvent[]> {
  const { world, repository, sender } = context;
  const gitDir = world.gitDir(repository);
  const { web } = repositoryUrls(world, repository);
  const before = oldRefs.get(ref);
  const after = newRefs.get(ref);
  const known = before ? [before] : [...oldRefs.values()];
  const commits = after ? await readCommits(gitDir, [after, ...known.map((sha) => `^${sha}`)], MOST_COMMITS) : [];
  const head = commits[0] ?? (after && (await readCommits(gitDir, [after], 1))[0]);
  const forced = !!before && !!after && !commits.some(({ parents }) => parents.includes(before));
  const seconds = (time: string) => Date.parse(time) / 1000;
  return repositoryEvent(context, "push", {
    ref,
    before: before ?? NO_COMMIT,
    after: after ?? NO_COMMIT,
    created: !before,
    deleted: !after,
    // The listed commits usually show a fast-forward, which saves asking git.
    forced: forced && !(await isAncestor(gitDir, before, after)),
    base_ref: null,
    compare: `${web}/compare/${before ?? NO_COMMIT}...${after ?? NO_COMMIT}`,
    commits: commits.toReversed().map((commit) => commitJson(web, commit)),
    head_commit: head ? commitJson(web, head) : null,
    pusher: { name: sender, email: emailOf(sender) },
    // In this event alone, GitHub gives these two times as numbers.
    repository: {
      ...repositoryJson(world, repository),
      created_at: seconds(repository.createdAt),
      pushed_at: seconds(repository.pushedAt),
    },
  });
}
