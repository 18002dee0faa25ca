import { requestRerun } from "../../operations/repositories/request-check.ts";
import { type Handler, NOT_CONNECTED, repositoryOf, skip } from "./delivery.ts";

export const onCheckRun: Handler<"check_run.rerequested"> = async (context, delivery) => {
  const { payload } = delivery;
  const repository = await repositoryOf(context, payload);
  if (!repository) return skip(context, delivery, NOT_CONNECTED);
  await requestRerun(context, repository.id, payload.check_run.head_sha);
};
