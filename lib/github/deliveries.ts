import type { RestEndpointMethodTypes } from "@octokit/rest";
import { type Client, PAGE_SIZE } from "./client.ts";
import { statusOf } from "./failures.ts";

type LogEntry = RestEndpointMethodTypes["apps"]["listWebhookDeliveries"]["response"]["data"][number];

/** One try by GitHub to deliver a webhook. */
export type DeliveryAttempt = ReturnType<typeof toAttempt>;

/** GitHub's log of the App's webhooks, which goes back three days. */
export function createDeliveries(client: Client) {
  return {
    /** One page, newest first. `next` is the cursor of the following one. */
    async deliveries(cursor?: string | null): Promise<{ attempts: DeliveryAttempt[]; next: string | null }> {
      const query = { per_page: PAGE_SIZE, cursor: cursor || undefined };
      const { items, next } = await client.page("app", ({ apps }) => apps.listWebhookDeliveries(query));
      return { attempts: items.map(toAttempt), next: next?.get("cursor") ?? null };
    },

    /** False if GitHub no longer has it. The delivery itself comes later. */
    async redeliver(id: bigint): Promise<boolean> {
      // Octokit's type says number, which would round the id.
      const delivery_id = `${id}` as unknown as number;
      try {
        return (await client.write("app", ({ apps }) => apps.redeliverWebhookDelivery({ delivery_id }))) !== null;
      } catch (error) {
        if ([400, 410, 422].includes(statusOf(error) ?? 0)) return false;
        throw error;
      }
    },
  };
}

function toAttempt(item: LogEntry) {
  return {
    /** Can exceed `Number.MAX_SAFE_INTEGER`. */
    id: BigInt(item.id),
    /** The `X-GitHub-Delivery` that all attempts at one delivery share. */
    guid: item.guid,
    event: item.event,
    action: item.action,
    deliveredAt: new Date(item.delivered_at),
    /** 0 if no answer came. */
    statusCode: item.status_code,
    /** In GitHub's words, such as "OK" or "timed out". */
    status: item.status,
    succeeded: item.status_code >= 200 && item.status_code < 300,
    installationId: item.installation_id ? BigInt(item.installation_id) : null,
    repositoryId: item.repository_id ? BigInt(item.repository_id) : null,
  };
}
