import { createHmac, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { Worker } from "node:worker_threads";
import { z } from "zod";
import { IbidError } from "../../base/errors.ts";
import { packagePath } from "../../base/package-path.ts";
import { limits } from "../../domain/limits.ts";
import { parseExactly } from "../../domain/parse-request.ts";
import type { Context } from "../../operations/context.ts";
import { acceptDelivery } from "../../operations/system/deliveries.ts";
import { parseAnyJson, readBody } from "../api/body.ts";
import { skip } from "./delivery.ts";
import { isTaken, takenEvents } from "./events.ts";
import { enterpriseOf, envelope } from "./payload.ts";

/** Parsing takes about 12 ms a megabyte and cannot pause, so a larger body is parsed in a worker. */
const LARGE_BYTES = 2 * 1024 * 1024;

const deliveryHeaders = z.object({
  "x-github-delivery": z.string().regex(/^[\x21-\x7e]{1,200}$/, "must be the delivery's id"),
  "x-github-event": z.string(),
});

/** Returns once the delivery is stored. Probot's own receiver would acknowledge it with nothing stored. */
export async function receiveWebhook(context: Context, secret: string, request: IncomingMessage): Promise<void> {
  const received = await readBody(request, limits.webhookBytes);
  verifySignature(request, received, secret);
  const { "x-github-delivery": id, "x-github-event": event } = parseExactly(deliveryHeaders, request.headers);
  const body = received.length > LARGE_BYTES ? await shrinkInWorker(context, received) : received;
  const payload = parseAnyJson(body);
  const { action, installation, repository } = parseExactly(envelope, payload);
  if (!isTaken(event, action)) return skip(context, { id, name: event }, "Ibid does not use this event or action");
  await acceptDelivery(context, {
    id,
    event,
    body,
    installationId: installation?.id,
    repositoryId: repository?.id,
    enterprise: enterpriseOf(payload),
    ...takenEvents[event],
  });
}

function verifySignature({ headers }: IncomingMessage, body: Buffer, secret: string): void {
  const expected = Buffer.from(`sha256=${createHmac("sha256", secret).update(body).digest("hex")}`);
  const given = Buffer.from(`${headers["x-hub-signature-256"]}`);
  if (given.length === expected.length && timingSafeEqual(given, expected)) return;
  throw new IbidError(
    "unauthenticated",
    "The signature does not match. WEBHOOK_SECRET must be the App's webhook secret.",
  );
}

/** One worker at a time, since each holds several copies of its body. */
function shrinkInWorker(context: Context, body: Buffer): Promise<Buffer> {
  return context.oneAtATime("large webhook", async () => {
    const worker = new Worker(packagePath("dist", "shrink-worker.js"), { workerData: body });
    const [json] = await once(worker, "message");
    return Buffer.from(json);
  });
}
