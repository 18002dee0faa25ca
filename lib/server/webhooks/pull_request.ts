import { followPull } from "../../operations/facts/follow-pull.ts";
import { requestWeighing } from "../../operations/learning/review-job.ts";
import { requestCheck, wasCheckRequested } from "../../operations/repositories/request-check.ts";
import { type Handler, NOT_CONNECTED, repositoryOf, skip } from "./delivery.ts";

export const onPullRequest: Handler<"pull_request"> = async (context, delivery) => {
  const { payload } = delivery;
  const { number, head, state } = payload.pull_request;
  const changesCode =
    payload.action === "edited"
      ? payload.changes?.base
      : ["opened", "synchronize", "reopened", "closed"].includes(payload.action);
  // Where the check is required, a pull request from before the installation would otherwise wait for a push.
  const needsCheck =
    changesCode || (state === "open" && !(await wasCheckRequested(context, BigInt(payload.repository.id), number)));
  if (!needsCheck) return skip(context, delivery, "neither the pull request's code nor its state changed");
  const repository = await repositoryOf(context, payload);
  if (!repository) return skip(context, delivery, NOT_CONNECTED);
  try {
    await followPull(context, repository, number);
  } finally {
    // The check comes after the facts have moved. If the code cannot be fetched, it must still say so.
    await requestCheck(context, repository.id, number, head.sha);
  }
  await requestWeighing(context, repository.id, number);
};
