import type { ServerResponse } from "node:http";

const common = { "cache-control": "no-store" };

/** Sends a message ahead of the answer, which turns the response into a stream of events. */
export function sendEvent(response: ServerResponse, message: object): void {
  if (!response.headersSent) {
    // Without the last header, nginx would hold a question back until the call has ended.
    response.writeHead(200, { ...common, "content-type": "text/event-stream", "x-accel-buffering": "no" });
  }
  response.write(`event: message\ndata: ${JSON.stringify(message)}\n\n`);
}

export function sendAnswer(response: ServerResponse, message: object): void {
  if (response.headersSent) {
    sendEvent(response, message);
    response.end();
    return;
  }
  const body = Buffer.from(JSON.stringify(message));
  response.writeHead(200, { ...common, "content-type": "application/json", "content-length": body.length }).end(body);
}
