import { revokeAuthorization } from "../../operations/accounts/sign-in.ts";
import { happenedBy } from "../../operations/system/deliveries.ts";
import type { Handler } from "./delivery.ts";

export const onGithubAppAuthorization: Handler<"github_app_authorization.revoked"> = async (context, delivery) => {
  const { id, login } = delivery.payload.sender;
  const revokedAt = await happenedBy(context, delivery.id);
  await revokeAuthorization(context, { userId: BigInt(id), login }, revokedAt);
};
