import { basename, resolve } from "node:path";
import { copyHistory, openSource, type Source } from "../git/copy-history.ts";
import { git } from "../git/run-git.ts";
import type { World } from "../world.ts";
import { firstOwner, homeOrganization } from "./accounts.ts";
import { moveRefs } from "./move-refs.ts";
import { createRepository, deleteRepository, findByCurrentName, LONGEST_NAME, normalizeName } from "./repositories.ts";
import type { Repository } from "./state.ts";

const MAIN = "refs/heads/main";

function freeName(world: World, owner: string, path: string): string {
  const folder = basename(basename(path) === ".git" ? resolve(path, "..") : path);
  const normalized = normalizeName(folder.slice(0, LONGEST_NAME));
  const wanted = /\w/.test(normalized) ? normalized : "repository";
  let name = wanted;
  for (let copy = 2; findByCurrentName(world.state, owner, name); copy++) {
    name = `${wanted.slice(0, LONGEST_NAME - 5)}-${copy}`;
  }
  return name;
}

/** Why the copy is not the source's history, if it is not. */
function shortfallOf({ path, head, roots }: Source, copy: Repository["imported"]): string | undefined {
  if (copy?.sourceHead !== head)
    return `${path} has new commits, left out because they would overwrite a push to the copy.`;
  if (copy.head === head) return undefined;
  return roots
    ? `${path} is a shallow clone, so its copy lacks the older commits and has other commit ids.`
    : `${path} is a partial clone, so its copy lacks the files that were never fetched and has other commit ids.`;
}

/**
 * Adds a local git repository to `acme`, with its HEAD as `main`. Repeating it brings in the source's new commits,
 * unless that would overwrite pushes made in the sandbox.
 */
export async function importRepository(world: World, location: string) {
  const path = resolve(location);
  const source = await openSource(path);
  const home = homeOrganization(world.state);
  const sender = firstOwner(home);
  const earlier = world.state.repositories.find(({ imported }) => imported?.path === path);
  const repository =
    earlier ??
    (await createRepository(world, sender, {
      owner: home.login,
      name: freeName(world, home.login, path),
      private: true,
      description: "Imported from a local folder",
      imported: { path },
    }));
  const context = { world, repository, sender };
  const gitDir = world.gitDir(repository);
  try {
    await moveRefs(context, async (refs) => {
      if (repository.imported?.sourceHead === source.head || repository.imported?.head !== refs.get(MAIN)) return;
      const head = await world.inScratchFolder((scratch) => copyHistory(source, gitDir, scratch));
      await git(gitDir, ["update-ref", MAIN, head]);
      repository.imported = { path, sourceHead: source.head, head };
    });
  } catch (error) {
    if (!earlier) await deleteRepository(context);
    throw error;
  }
  return { owner: repository.owner, name: repository.name, shortfall: shortfallOf(source, repository.imported) };
}
