import { readReview } from "../../github/written-comments.ts";
import { type Handler, skip } from "./delivery.ts";
import { processComment } from "./process-comment.ts";

export const onPullRequestReview: Handler<"pull_request_review"> = async (context, delivery) => {
  const { payload } = delivery;
  if (payload.action === "dismissed") return skip(context, delivery, "the review was dismissed");
  const review = readReview(payload.review, payload.pull_request.number);
  await processComment(context, delivery, payload.action === "submitted" ? "created" : payload.action, review);
};
