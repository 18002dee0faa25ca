import { createHmac, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { setImmediate as nextTurn } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { z } from "zod";
import { IbidError } from "../../base/errors.ts";
import type { Log } from "../../base/log.ts";
import { limits } from "../../domain/limits.ts";
import { parseExactly } from "../../domain/parse-request.ts";
import { WEBHOOK_PATH } from "../../domain/setup.ts";
import type { Context } from "../../operations/context.ts";
import { acceptDelivery } from "../../operations/system/accept-delivery.ts";
import { parseAnyJson, readBody } from "../api/body.ts";
import { problemResponse } from "../api/problem.ts";
import { nameRoute } from "../observe/requests.ts";
import { enterpriseOf, isTaken, takenEvents } from "./events.ts";

const LARGE_BYTES = 1024 * 1024;

const withId = z.object({ id: z.int().transform(BigInt) }).nullish();
const envelope = z.object({ action: z.unknown().optional(), installation: withId, repository: withId });

const deliveryHeaders = z.object({
  "x-github-delivery": z.string().regex(/^[\x21-\x7e]{1,200}$/, "must be the delivery's id"),
  "x-github-event": z.string(),
});

/** Without Hono, whose requests and responses would cost a good part of each acknowledgement. */
export function webhookListener(context: Context, secret: string, log: Log) {
  return async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    nameRoute(response, WEBHOOK_PATH);
    try {
      await receiveWebhook(context, secret, request);
      response.writeHead(202, { "content-length": 0 }).end();
    } catch (error) {
      // Hono's listener also sees to a body that was left unread.
      await getRequestListener(() => problemResponse(error, log), { overrideGlobalObjects: false })(request, response);
    }
  };
}

/** A push's lists of files are nearly all of a large one, and the handlers read them from git instead. */
function withoutCommits(push: object): Buffer {
  return Buffer.from(JSON.stringify({ ...push, commits: [], head_commit: null }));
}

/** Returns once the delivery is safely stored. Probot's own receiver would acknowledge it with nothing stored. */
async function receiveWebhook(context: Context, secret: string, request: IncomingMessage): Promise<void> {
  const body = await readBody(request, limits.webhookBytes);
  const expected = Buffer.from(`sha256=${createHmac("sha256", secret).update(body).digest("hex")}`);
  const given = Buffer.from(`${request.headers["x-hub-signature-256"]}`);
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
    throw new IbidError(
      "unauthenticated",
      "The signature does not match. WEBHOOK_SECRET must be the App's webhook secret.",
    );
  }
  const { "x-github-delivery": id, "x-github-event": event } = parseExactly(deliveryHeaders, request.headers);
  const isLarge = body.length > LARGE_BYTES;
  // Signing and parsing the largest body are both slow, so other requests get a turn between them.
  const payload = isLarge ? await nextTurn().then(() => parseAnyJson(body)) : parseAnyJson(body);
  const { action, installation, repository } = parseExactly(envelope, payload);
  if (!isTaken(event, action)) return;
  await acceptDelivery(context, {
    id,
    event,
    body: isLarge && event === "push" ? withoutCommits(payload as object) : body,
    installationId: installation?.id,
    repositoryId: repository?.id,
    enterprise: enterpriseOf(payload),
    ...takenEvents[event],
  });
}
