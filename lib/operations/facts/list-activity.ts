import type { Actor } from "../../domain/access.ts";
import { type ActivityDetails, type ActivityView, type Cause, causesOf, tellActivity } from "../../domain/activity.ts";
import { isSensitiveFile } from "../../domain/guard/sensitive-files.ts";
import { activityRequest } from "../../domain/learning-requests.ts";
import type { Page } from "../../domain/memory.ts";
import { parseRequest } from "../../domain/parse-request.ts";
import type { Context } from "../context.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { openRepository, type RepositoryKey } from "../repositories/open-repository.ts";
import { pageUrlOf } from "../repositories/repository.ts";

/** Newest first. */
export async function listActivity(
  context: Context,
  actor: Actor,
  key: RepositoryKey,
  input: unknown,
): Promise<Page<ActivityView>> {
  const { repository } = await openRepository(context, actor, key, "browse");
  const { kind, limit, cursor } = parseRequest(activityRequest, input);
  const list = `activity ${repository.id}`;
  const before = readCursor<string>(context, list, cursor);
  const rows = await context.db.activity.findMany({
    where: {
      repositoryId: repository.id,
      id: before ? { lt: BigInt(before) } : undefined,
      cause: kind && { in: causesOf(kind) },
      OR: [{ memoryId: null }, { memory: { expiresAt: { gt: context.clock.now() } } }],
    },
    include: { memory: { select: { id: true, text: true } } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const withoutSensitivePath = (details: ActivityDetails) =>
    details.path && isSensitiveFile(details.path, repository.account.sensitivePaths)
      ? { ...details, path: "a sensitive file" }
      : details;
  return {
    items: rows.slice(0, limit).map(({ id, cause, actorLogin, details, memory, createdAt }) => ({
      // Hash the id, since the sequence number would reveal activity in other repositories.
      id: context.keyring.keyedHash(`activity ${id}`).slice(0, 16),
      ...tellActivity(cause as Cause, actorLogin, withoutSensitivePath(details as ActivityDetails)),
      fact: memory && { id: memory.id, fact: memory.text, url: pageUrlOf(context, repository, memory.id) },
      createdAt: createdAt.toISOString(),
    })),
    nextCursor: rows.length > limit ? writeCursor(context, list, `${rows[limit - 1]?.id}`) : null,
  };
}
