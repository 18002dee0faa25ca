import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { randomText } from "./fakes.ts";

export const MODELS = ["small", "medium", "large"];

const completions = {
  "/v1/messages": (model, said) => ({
    type: "message",
    role: "assistant",
    model,
    content: [{ type: "text", text: said }],
    stop_reason: "end_turn",
    usage: { input_tokens: 1, output_tokens: 1 },
  }),
  "/v1/chat/completions": (model, said) => ({
    model,
    choices: [{ index: 0, message: { role: "assistant", content: said }, finish_reason: "stop" }],
  }),
};

/** Anthropic's list comes two at a time, so that a client has to page. */
function modelList(isAnthropic, afterId) {
  if (!isAnthropic) return { object: "list", data: MODELS.map((id) => ({ id, object: "model" })) };
  const ids = MODELS.slice(MODELS.indexOf(afterId) + 1).slice(0, 2);
  return {
    data: ids.map((id) => ({ id, type: "model" })),
    has_more: ids.at(-1) !== MODELS.at(-1),
    last_id: ids.at(-1),
  };
}

function questionIn(body) {
  const content = body?.messages?.at(-1).content;
  return content && JSON.parse(content[0].text ?? content);
}

/**
 * A provider on loopback, in Anthropic's format and OpenAI's. With `key: null` it wants none, as a local one would.
 * Like Azure OpenAI, it also answers to the names of its `deployments`, which it does not list.
 */
export async function startModelServer({ key = randomText(40), deployments = [] } = {}) {
  let reply;
  let fault;
  const http = createServer(async (request, response) => {
    const { pathname: path, searchParams } = new URL(request.url, "http://localhost");
    const { headers } = request;
    const body = JSON.parse((await text(request)) || "null");
    const question = questionIn(body);
    server.requests.push({ path, headers, body, question });
    const send = (status, json) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(json));
    if (fault) return fault(response);
    const isAnthropic = "anthropic-version" in headers;
    const given = isAnthropic ? headers["x-api-key"] : headers.authorization?.replace("Bearer ", "");
    // Real providers repeat a wrong key too.
    if (key && given !== key) return send(401, { error: { message: `Incorrect key: ${given}` } });
    if (path === "/v1/models") return send(200, modelList(isAnthropic, searchParams.get("after_id")));
    if (!completions[path]) return send(404, { error: { message: "Not found" } });
    if (![...MODELS, ...deployments].includes(body.model)) return send(404, { error: { code: "DeploymentNotFound" } });
    const said = typeof reply === "function" ? await reply(question) : reply;
    send(200, completions[path](body.model, typeof said === "string" ? said : JSON.stringify(said)));
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${http.address().port}/v1`;

  const server = {
    url,
    key,
    /** Each is `{path, headers, body, question}`, where `question` is the user message of a completion, parsed. */
    requests: [],
    /** What `chooseModel` takes to use this server. */
    choice: (provider = "openai-compatible") => ({ provider, baseUrl: url, apiKey: key, model: MODELS[0] }),
    /** From now on: a text, an object to say as JSON, or a function from the question to either. Ends a fault. */
    answer(next) {
      [reply, fault] = [next, undefined];
    },
    fail(status = 500, body = "", headers = {}) {
      fault = (response) => response.writeHead(status, headers).end(body);
    },
    hang() {
      fault = () => {};
    },
    close: () => new Promise((resolve) => http.close(resolve).closeAllConnections()),
  };
  server.answer({ durable: false });
  return server;
}
