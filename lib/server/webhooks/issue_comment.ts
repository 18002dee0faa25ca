import { readIssueComment } from "../../github/written-comments.ts";
import { type Handler, skip } from "./delivery.ts";
import { processComment } from "./process-comment.ts";

export const onIssueComment: Handler<"issue_comment"> = async (context, delivery) => {
  const { payload } = delivery;
  if (!payload.issue.pull_request) return skip(context, delivery, "the comment is not on a pull request");
  const comment = readIssueComment(payload.comment, payload.issue.number);
  await processComment(context, delivery, payload.action, comment);
};
