import { linkEnterprise } from "../../operations/accounts/link-enterprise.ts";
import type { Context } from "../../operations/context.ts";
import { syncInstallation } from "../../operations/repositories/sync-installation.ts";
import { firstSentAt } from "../../operations/system/deliveries.ts";
import { type Delivery, skip } from "./delivery.ts";
import { enterpriseOf } from "./payload.ts";

type Payload = { action: string; installation?: { id: number } };

export async function refreshInstallation(context: Context, delivery: Delivery<Payload>): Promise<void> {
  const { payload } = delivery;
  if (!payload.installation) return skip(context, delivery, "it names no installation");
  const installationId = BigInt(payload.installation.id);
  await syncInstallation(context, installationId);
  // A new organization had no row to link when its event was stored. Any other redelivered event may be out of date.
  const enterprise = enterpriseOf(payload);
  if (enterprise && (payload.action === "created" || !(await firstSentAt(context, delivery.id))))
    await linkEnterprise(context, installationId, enterprise, true);
}
