import { recheckRepository } from "../../operations/repositories/request-check.ts";
import { type Handler, NOT_CONNECTED, skip, syncedRepositoryOf } from "./delivery.ts";

export const onRepository: Handler<"repository"> = async (context, delivery) => {
  const { payload } = delivery;
  const repository = await syncedRepositoryOf(context, payload);
  if (!repository) return skip(context, delivery, NOT_CONNECTED);
  // Its checks are now public too, and may quote facts that are not.
  if (payload.action === "publicized") await recheckRepository(context, repository.id);
};
