import { readReviewComment } from "../../github/written-comments.ts";
import type { Handler } from "./delivery.ts";
import { processComment } from "./process-comment.ts";

export const onPullRequestReviewComment: Handler<"pull_request_review_comment"> = async (context, delivery) => {
  const { payload } = delivery;
  const comment = readReviewComment(payload.comment, payload.pull_request.number);
  await processComment(context, delivery, payload.action, comment);
};
