import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { protocolFor } from "./protocols.ts";

/**
 * A model that follows a script, in whichever protocol it is asked. `answer` gets each request that offers tools, and
 * returns `{ text }` or `{ tool, input }`. Requests without tools are a client's own, such as for a title.
 */
export async function mockModel(answer) {
  let calls = 0;
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => ({}));
    const protocol = protocolFor(request.url);
    if (!protocol) return response.writeHead(404).end("{}");
    const tools = protocol.tools(body);
    const reply = tools.length > 0 ? await answer(body, tools) : { text: "A title" };
    const called = reply.tool && tools.find(({ name }) => name === reply.tool || name.endsWith(reply.tool));
    const call = reply.tool && { id: `call_${++calls}`, name: reply.tool, ...called, input: reply.input };
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of protocol.events({ id: `reply_${++calls}`, text: reply.text, call })) {
      const data = typeof event === "string" ? event : JSON.stringify(event);
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
