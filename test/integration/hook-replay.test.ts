import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { machineOf } from "../support/machine.ts";
import { FACTS, FILES, LIMIT, PROMPT } from "../support/shop.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack();
/** Recorded from the real clients by `npm run test:clients`. */
const recorded = JSON.parse(readFileSync(new URL("../support/hook-inputs.json", import.meta.url), "utf8"));

test.each(Object.keys(recorded))("the hook inputs of %s bring each fact once, in its format", async (client) => {
  const { repo, root, ibid, write } = await machineOf(stack, FILES);
  for (const fact of Object.values(FACTS)) await stack.store(repo, fact);
  await ibid(["history", "on"]);
  const told = [];
  let stops = 0;
  for (const { as, input } of recorded[client].session) {
    const text = JSON.stringify(input).replaceAll("/home/user/shop", root);
    if (/edit|replace|patch/i.test(input.tool_name ?? input.toolName ?? ""))
      write("media/upload.js", `${LIMIT.replace("512", "2048")}\n`);
    const { stdout } = await ibid(["context", "--client", as], { input: JSON.parse(text) });
    const output = JSON.parse(stdout || "{}");
    stops += Number(output.decision === "block");
    told.push((client === "copilot-cli" ? output : output.hookSpecificOutput)?.additionalContext);
  }
  const count = (text) => told.join("\n").split(text).length - 1;
  const given = Object.values(FACTS).map(({ fact }) => count(`] ${fact}`));
  expect([given, count("Your change contradicts"), stops]).toEqual([[1, 1, 1, 1, 1], 1, 1]);
  const turns = await ibid(["history", "sql", "SELECT user_message FROM turns WHERE user_message <> ''"]);
  expect(JSON.parse(turns.stdout).user_message).toMatch(new RegExp(`^"?${PROMPT}"?$`));
});
