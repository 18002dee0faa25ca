import { followPush } from "../../operations/facts/follow-push.ts";
import { requestModelRechecks } from "../../operations/learning/recheck-job.ts";
import { requestReading } from "../../operations/repositories/request-learning.ts";
import { type Handler, NOT_CONNECTED, repositoryOf, skip } from "./delivery.ts";

export const onPush: Handler<"push"> = async (context, delivery) => {
  const { payload } = delivery;
  const repository = await repositoryOf(context, payload);
  if (!repository) return skip(context, delivery, NOT_CONNECTED);
  await followPush(context, repository, payload);
  if (payload.ref !== `refs/heads/${repository.defaultBranch}`) return;
  await requestReading(context, repository.id);
  await requestModelRechecks(context, repository);
};
