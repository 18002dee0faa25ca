// Makes the load in a process of its own, where the sandbox's work cannot delay it. Each message is one round.
import { createHmac, randomUUID } from "node:crypto";
import { Agent, request } from "node:http";
import { setTimeout as delay } from "node:timers/promises";

const RECALL_PAUSE_MS = 50;

function post(agent, url, headers, body, expected) {
  const start = performance.now();
  return new Promise((resolve, reject) => {
    const sending = request(url, { method: "POST", agent, headers }, (response) => {
      if (response.statusCode !== expected) reject(new Error(`${url} answered ${response.statusCode}.`));
      response.resume().on("end", () => resolve(performance.now() - start));
    });
    sending.on("error", reject).end(body);
  });
}

let next = 0;
let signed;

async function round({ url, senders, seconds, recall }) {
  const agent = new Agent({ keepAlive: true });
  const start = performance.now();
  const goesOn = () => performance.now() - start < seconds * 1000;
  const [webhooks, recalls] = [[], []];
  async function sendWebhooks() {
    while (goesOn()) {
      const { headers, body } = signed[next++ % signed.length];
      const unique = { ...headers, "x-github-delivery": randomUUID() };
      webhooks.push(await post(agent, `${url}/api/github/webhooks`, unique, body, 202));
    }
    return performance.now() - start;
  }
  async function sendRecalls() {
    while (recall && goesOn()) {
      const body = JSON.stringify(recall.requests[recalls.length % recall.requests.length]);
      recalls.push(await post(agent, `${url}/api/v1/recall`, { authorization: `Bearer ${recall.token}` }, body, 200));
      await delay(RECALL_PAUSE_MS);
    }
  }
  const [, ...ends] = await Promise.all([sendRecalls(), ...Array.from({ length: senders }, sendWebhooks)]);
  agent.destroy();
  return { webhooks, recalls, seconds: Math.max(...ends) / 1000 };
}

process.on("message", async ({ deliveries, ...order }) => {
  signed ??= deliveries.map(({ event, body }) => {
    const signature = `sha256=${createHmac("sha256", process.env.WEBHOOK_SECRET).update(body).digest("hex")}`;
    const headers = { "content-type": "application/json", "x-github-event": event, "x-hub-signature-256": signature };
    return { headers, body: Buffer.from(body) };
  });
  process.send(await round(order));
});
process.on("disconnect", () => process.exit());
