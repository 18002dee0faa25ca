import { openDocument } from "./document.ts";
import { WEBHOOK_CORRECTIONS } from "./exceptions.ts";

let api;

/** How a webhook differs from GitHub's description of its event and action. */
export function checkWebhook({ event, body }) {
  api ??= openDocument("@octokit/openapi-webhooks", WEBHOOK_CORRECTIONS);
  const payload = JSON.parse(body);
  const name = payload.action ? `${event}.${payload.action}` : event;
  const schema = api.webhooks[name.replace(/[._]/g, "-")]?.post.requestBody.content["application/json"].schema;
  const faults = schema ? api.check(schema, payload, "payload") : ["GitHub has no such event"];
  return faults.map((fault) => `webhook ${name}: ${fault}`);
}
