// For each model API: the tools that a request offers, and the server-sent events of a reply with one text or one call.

const anthropic = {
  tools: ({ tools = [] }) => tools.map(({ name }) => ({ name })),
  events({ id, text, call }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [content_block, delta] = call
      ? [
          { type: "tool_use", id: call.id, name: call.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ];
    return [
      { type: "message_start", message: { id, type: "message", role: "assistant", model: "mock", content: [], usage } },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

const responses = {
  tools: ({ input, tools = input.flatMap((item) => item.tools ?? []) }) =>
    tools.flatMap(({ type, name = type, tools: members }) =>
      members ? members.map((member) => ({ name: member.name, namespace: name })) : { name },
    ),
  events({ id, text, call }) {
    const message = { type: "message", id, role: "assistant", content: [{ type: "output_text", text }] };
    const named = call && { call_id: call.id, name: call.name, namespace: call.namespace };
    const item = !call
      ? message
      : typeof call.input === "string"
        ? { type: "custom_tool_call", ...named, input: call.input }
        : { type: "function_call", ...named, arguments: JSON.stringify(call.input) };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
    ];
  },
};

const chatCompletions = {
  tools: ({ tools = [] }) => tools.map((tool) => ({ name: (tool.function ?? tool.custom).name })),
  events({ id, text, call }) {
    const chunk = (choice) => ({
      id,
      object: "chat.completion.chunk",
      model: "mock",
      choices: [{ index: 0, ...choice }],
    });
    const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
    const delta = call
      ? { tool_calls: [{ index: 0, id: call.id, type: "function", function: called }] }
      : { content: text };
    return [
      chunk({ delta: { role: "assistant", ...delta } }),
      chunk({ delta: {}, finish_reason: call ? "tool_calls" : "stop" }),
      "[DONE]",
    ];
  },
};

const gemini = {
  tools: ({ tools = [] }) => tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => ({ name })),
  events({ text, call }) {
    const parts = [call ? { functionCall: { name: call.name, args: call.input } } : { text }];
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
  },
};

const byEnding = {
  "/messages": anthropic,
  "/responses": responses,
  "/chat/completions": chatCompletions,
  ":streamGenerateContent": gemini,
};

export const protocolFor = (url) => Object.entries(byEnding).find(([end]) => url.split("?")[0].endsWith(end))?.[1];
