import { findRestored } from "../../db/replacement-queries.ts";
import { type Actor, requirePerson } from "../../domain/access.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import { idsRequest } from "../../domain/requests.ts";
import type { Context } from "../context.ts";
import { openOwnPreferences } from "../preferences/preference.ts";
import { openRepository } from "../repositories/open-repository.ts";
import type { TokenHolder } from "./tokens.ts";

/** The memories that deleting these facts of a repository, or the actor's own preferences, would make active again. */
export async function previewRestored(context: Context, actor: Actor, key: TokenHolder, input: unknown) {
  const access = key.type === "repository" && (await openRepository(context, actor, key.name, "browse"));
  if (access) requirePerson(actor, "preview a delete");
  const holder = access
    ? ({ scope: "repository", id: access.repository.id } as const)
    : ({ scope: "user", id: openOwnPreferences(actor).userId } as const);
  return findRestored(context.db, holder, parseRequest(idsRequest, input).ids, context.clock.now());
}
