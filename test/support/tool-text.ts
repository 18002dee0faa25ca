import { expect } from "vitest";

/** Calls an MCP tool, and reads its text as a model would. */
export async function callTool(client, name, args = {}, options?) {
  const { content, structuredContent, isError } = await client.callTool({ name, arguments: args }, options);
  expect([content.length, structuredContent]).toEqual([1, undefined]);
  const { text } = content[0];
  return {
    text,
    isError,
    code: isError ? text.split(":")[0] : undefined,
    id: /^(?:Stored the|Reinforced the known) \w+ (\w+)\./.exec(text)?.[1],
    facts: [...text.matchAll(/^- \[(?!preference)[^\]]+\] (.*)/gm)].map(([, fact]) => fact),
  };
}
