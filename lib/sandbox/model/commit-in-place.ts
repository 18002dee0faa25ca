import { resolveCommit } from "../git/read.ts";
import { writeCommit } from "../git/write-commit.ts";
import type { RepositoryContext } from "../shapes/events.ts";
import type { PushOptions } from "../user-client.ts";
import { emailOf } from "./accounts.ts";
import { moveRefs } from "./move-refs.ts";

export function commitInPlace(context: RepositoryContext, options: PushOptions): Promise<string> {
  const { world, repository, sender } = context;
  const { branch = "main", from, files, force, message = `Update ${Object.keys(files)[0] ?? branch}` } = options;
  const gitDir = world.gitDir(repository);
  return moveRefs(context, async (refs) => {
    const tip = from && force ? undefined : refs.get(`refs/heads/${branch}`);
    const start = refs.get(`refs/heads/${from ?? repository.defaultBranch}`);
    const parent = tip ?? start ?? (from && (await resolveCommit(gitDir, from)));
    if (from && !parent) throw new Error(`${repository.name} has no ref ${from} to start ${branch} from.`);
    const author = { name: sender, email: emailOf(sender) };
    return writeCommit(gitDir, { ref: `refs/heads/${branch}`, parent, author, message, files });
  });
}
