import { requestGroupCheck } from "../../operations/repositories/request-check.ts";
import { type Handler, NOT_CONNECTED, repositoryOf, skip } from "./delivery.ts";

export const onMergeGroup: Handler<"merge_group.checks_requested"> = async (context, delivery) => {
  const { payload } = delivery;
  const repository =
    payload.repository && (await repositoryOf(context, { ...payload, repository: payload.repository }));
  if (!repository) return skip(context, delivery, NOT_CONNECTED);
  const { head_sha, head_ref, base_sha } = payload.merge_group;
  const branch = head_ref.replace(/^refs\/heads\//, "");
  await requestGroupCheck(context, repository.id, head_sha, { branch, baseCommit: base_sha });
};
