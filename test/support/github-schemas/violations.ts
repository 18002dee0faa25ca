import { subscribe } from "node:diagnostics_channel";
import { TRAFFIC_CHANNEL } from "../../../lib/sandbox/traffic.ts";
import { TOLERATED } from "./exceptions.ts";
import { checkExchange } from "./rest.ts";
import { checkWebhook } from "./webhooks.ts";

// Validated later, so that compiling a schema never delays a request that a test is timing.
const unchecked = [];
subscribe(TRAFFIC_CHANNEL, (traffic) => unchecked.push(traffic));

function violationsOf(traffic) {
  const violations = traffic.webhook ? checkWebhook(traffic.webhook) : checkExchange(traffic);
  return violations.filter((text) => !TOLERATED.some((pattern) => pattern.test(text)));
}

/** Throws if a sandbox's traffic in this process since the last call, or `more`, breaks GitHub's schemas. */
export function assertValidTraffic(more = []) {
  const violations = new Set([...unchecked.splice(0), ...more].flatMap(violationsOf));
  if (violations.size > 0)
    throw new Error(`The sandbox's traffic breaks GitHub's schemas:\n${[...violations].join("\n")}`);
}
