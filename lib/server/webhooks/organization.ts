import { type Handler, skip } from "./delivery.ts";
import { refreshInstallation } from "./refresh-installation.ts";

export const onOrganization: Handler<"organization"> = async (context, delivery) => {
  const changesAccount = ["renamed", "deleted"].includes(delivery.payload.action);
  if (!changesAccount) return skip(context, delivery, "storing it has already invalidated the cached roles");
  await refreshInstallation(context, delivery);
};
