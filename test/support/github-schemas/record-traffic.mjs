// Loaded with `node --import`, so that a test can validate the traffic of a sandbox in another process.
import { subscribe } from "node:diagnostics_channel";
import { appendFileSync } from "node:fs";

// Node 20 cannot import the channel's name from TypeScript. If it changes, there is no file, and the tests fail.
subscribe("ibid:sandbox:traffic", (traffic) =>
  appendFileSync(process.env.TRAFFIC_FILE, `${JSON.stringify(traffic)}\n`),
);
