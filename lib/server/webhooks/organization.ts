import { noteMembership } from "../../operations/accounts/organizations.ts";
import { type Handler, skip } from "./delivery.ts";
import { refreshInstallation } from "./refresh-installation.ts";

export const onOrganization: Handler<"organization"> = async (context, delivery) => {
  const { payload } = delivery;
  if (payload.action === "renamed" || payload.action === "deleted") return refreshInstallation(context, delivery);
  if (payload.action === "member_invited" || !payload.membership.user)
    return skip(context, delivery, "nobody joined or left");
  // Storing the event has invalidated the cached list. This is for an organization whose list GitHub withholds.
  const isMember = payload.action === "member_added" && payload.membership.state === "active";
  await noteMembership(context, BigInt(payload.organization.id), BigInt(payload.membership.user.id), isMember);
};
