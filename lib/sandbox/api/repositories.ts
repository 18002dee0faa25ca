import { type Context, Hono } from "hono";
import { z } from "zod";
import { HttpError } from "../http-error.ts";
import { atLeast, effectiveRole } from "../model/access.ts";
import { findAccount } from "../model/accounts.ts";
import { requireCaller } from "../model/callers.ts";
import { commitInPlace } from "../model/commit-in-place.ts";
import {
  createRepository,
  deleteRepository,
  editRepository,
  forkRepository,
  transferRepository,
} from "../model/repositories.ts";
import type { Repository, State } from "../model/state.ts";
import { accountJson, organizationJson } from "../shapes/accounts.ts";
import { permissionsJson, repositoryJson } from "../shapes/repositories.ts";
import type { Rest } from "../shapes/schemas.ts";
import { organizationNamed } from "./accounts.ts";
import { type ApiEnv, contextWithRole, type RepositoryEnv, readBody } from "./context.ts";

const visibility = { private: z.boolean().optional(), visibility: z.enum(["public", "private"]).optional() };
const newRepository = z.object({
  name: z.string(),
  description: z.string().nullable().default(null),
  auto_init: z.boolean().optional(),
  ...visibility,
});
const newFork = z.object({ organization: z.string().optional(), name: z.string().optional() });
const transfer = z.object({ new_owner: z.string(), new_name: z.string().optional() });
const repositoryEdits = z.object({
  name: z.string().optional(),
  default_branch: z.string().optional(),
  archived: z.boolean().optional(),
  ...visibility,
});

function wantsPrivate(fields: { private?: boolean; visibility?: string }): boolean | undefined {
  return fields.visibility ? fields.visibility === "private" : fields.private;
}

function fullRepositoryJson({ world, caller }: ApiEnv["Variables"], repository: Repository) {
  return {
    ...repositoryJson(world, repository),
    network_count: 0,
    subscribers_count: 0,
    organization: organizationJson(world, repository.owner) && accountJson(world, repository.owner),
    permissions:
      caller.kind === "user" ? permissionsJson(effectiveRole(world.state, repository, caller.login)) : undefined,
  } satisfies Rest<"full-repository">;
}

function organizationOpenTo(state: State, login: string, name: string): string {
  const organization = organizationNamed(state, name);
  if (!organization.owners.includes(login) && !atLeast(organization.members[login], "write")) {
    throw new HttpError(403, "You may not create repositories in this organization");
  }
  return organization.login;
}

async function create(c: Context<ApiEnv>, owner: string, sender: string): Promise<Response> {
  const { world } = c.var;
  const fields = await readBody(c, newRepository);
  const { name, description } = fields;
  const isPrivate = wantsPrivate(fields) ?? true;
  const repository = await createRepository(world, sender, { owner, name, description, private: isPrivate });
  if (fields.auto_init) {
    const files = { "README.md": `# ${repository.name}\n` };
    await commitInPlace({ world, repository, sender }, { message: "Initial commit", files });
  }
  return c.json(fullRepositoryJson(c.var, repository), 201);
}

export const newRepositoryRoutes = new Hono<ApiEnv>()
  .post("/user/repos", (c) => {
    const { login } = requireCaller(c.var.caller, "user");
    return create(c, login, login);
  })
  .post("/orgs/:org/repos", (c) => {
    const { login } = requireCaller(c.var.caller, "user");
    return create(c, organizationOpenTo(c.var.world.state, login, c.req.param("org")), login);
  });

export const repositoryRoutes = new Hono<RepositoryEnv>()
  .get("/", (c) => c.json(fullRepositoryJson(c.var, c.var.repository)))
  .post("/forks", async (c) => {
    const context = contextWithRole(c, "read");
    const { organization, name } = await readBody(c, newFork);
    const owner = organization ? organizationOpenTo(c.var.world.state, context.sender, organization) : context.sender;
    return c.json(fullRepositoryJson(c.var, await forkRepository(context, owner, name)), 202);
  })
  .post("/transfer", async (c) => {
    const { world, repository } = c.var;
    const context = contextWithRole(c, "admin");
    const { new_owner, new_name } = await readBody(c, transfer);
    const newOwner = findAccount(world.state, new_owner);
    if (!newOwner || newOwner.type === "Bot") throw new HttpError(422, "Invalid new_owner");
    if (newOwner.type === "Organization") organizationOpenTo(world.state, context.sender, newOwner.login);
    await transferRepository(context, newOwner, new_name);
    return c.json(repositoryJson(world, repository), 202);
  })
  .patch("/", async (c) => {
    const context = contextWithRole(c, "admin");
    const edits = await readBody(c, repositoryEdits);
    await editRepository(context, { ...edits, private: wantsPrivate(edits) });
    return c.json(fullRepositoryJson(c.var, c.var.repository));
  })
  .delete("/", async (c) => {
    await deleteRepository(contextWithRole(c, "admin"));
    return c.body(null, 204);
  });
