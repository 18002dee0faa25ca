import { createHmac, randomUUID } from "node:crypto";
import { APP } from "./model/accounts.ts";
import { reportTraffic } from "./traffic.ts";

export interface Delivery {
  id: string;
  event: string;
  body: string;
  /** The HTTP status of the response; null while held, or if there was none. */
  status: number | null;
}

export interface WebhookEvent {
  name: string;
  payload: object;
  /** Called when the App answers with success, which for a held delivery is later. */
  onAcknowledged?: () => void;
}

interface WebhookOptions {
  secret(): string;
  url(): string | undefined;
  closing: AbortSignal;
  onAttempt(delivery: Delivery, durationMs: number): void;
}

export type Webhooks = ReturnType<typeof createWebhooks>;

const DELIVERY_TIMEOUT_MS = 10_000;
const LOG_LENGTH = 1000;

export function createWebhooks(options: WebhookOptions) {
  const log: Delivery[] = [];
  const listeners = new WeakMap<Delivery, WebhookEvent["onAcknowledged"]>();
  let held: Delivery[] | undefined;

  async function post(url: string, { id, event, body }: Delivery): Promise<number | null> {
    const attempt = new AbortController();
    const giveUp = () => attempt.abort();
    const timer = setTimeout(giveUp, DELIVERY_TIMEOUT_MS);
    options.closing.addEventListener("abort", giveUp);
    try {
      const response = await fetch(url, {
        method: "POST",
        body,
        redirect: "manual",
        signal: attempt.signal,
        headers: {
          "content-type": "application/json",
          "user-agent": "GitHub-Hookshot/sandbox",
          "x-github-delivery": id,
          "x-github-event": event,
          "x-github-hook-installation-target-id": String(APP.id),
          "x-github-hook-installation-target-type": "integration",
          "x-hub-signature-256": `sha256=${createHmac("sha256", options.secret()).update(body).digest("hex")}`,
        },
      });
      await response.arrayBuffer();
      return response.status;
    } catch {
      // As on GitHub, a failed delivery is recorded, is not retried, and does not fail the call that caused it.
      return null;
    } finally {
      clearTimeout(timer);
      options.closing.removeEventListener("abort", giveUp);
    }
  }

  async function send(delivery: Delivery): Promise<number | null> {
    const url = options.url();
    const start = performance.now();
    delivery.status = url && !options.closing.aborted ? await post(url, delivery) : null;
    if (options.closing.aborted) return delivery.status;
    options.onAttempt(delivery, performance.now() - start);
    if (delivery.status !== null && delivery.status < 300) listeners.get(delivery)?.();
    return delivery.status;
  }

  return {
    log,
    send,

    hold(): void {
      held ??= [];
    },

    /** Stops holding, and returns the held deliveries without sending them. */
    release(): Delivery[] {
      const released = held ?? [];
      held = undefined;
      return released;
    },

    /** Resolves once each event was acknowledged, failed or held. */
    async deliver(events: WebhookEvent[]): Promise<void> {
      for (const { name, payload, onAcknowledged } of events) {
        const delivery: Delivery = { id: randomUUID(), event: name, body: JSON.stringify(payload), status: null };
        reportTraffic({ webhook: { event: name, body: delivery.body } });
        listeners.set(delivery, onAcknowledged);
        if (log.push(delivery) > LOG_LENGTH) log.shift();
        if (held) held.push(delivery);
        else await send(delivery);
      }
    },
  };
}
