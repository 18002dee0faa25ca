import { expect, test } from "vitest";
import { triage } from "../../../lib/learning/reviews/triage.ts";

const ban = "We never call fetch directly in components.";
const factOf = (body) => triage({ body, path: "src/cart.tsx" }).rule?.fact;

test.each([
  ["Use the api client instead.", "Use the api client instead."],
  ["Instead, go through the api client.", "Instead, go through the api client."],
  ["Please use the api client.", "Use the api client."],
  ["Prefer the api client.", "Prefer the api client."],
  ["Go through the api client.", "Go through the api client."],
  ["You can use the api client for this.", "Use the api client."],
  ["We always use the api client.", "We always use the api client."],
])("%j is kept before and after the ban", (alternative, worded) => {
  expect(factOf(`${ban} ${alternative}`)).toBe(`${ban} ${worded}`);
  expect(factOf(`${alternative} ${ban}`)).toBe(`${ban} ${worded}`);
});

test.each([
  [`${ban} Wrap the call in a hook.`, `${ban} Wrap the call in a hook.`],
  [`${ban} It is slow. Use the api client.`, `${ban} It is slow. Use the api client.`],
  ["Avoid using null, you can use Option instead.", "Avoid using null. Use Option instead."],
])("%j becomes %j", (body, fact) => {
  expect(factOf(body)).toBe(fact);
});

test.each([
  "Can you fix it here?",
  "Please move it.",
  "Please add a test.",
  "Remove the unused import.",
  "Could you split the file in two?",
  "Use this instead:",
])("%j is not added", (request) => {
  expect(factOf(`${ban} ${request}`)).toBe(ban);
  expect(factOf(`${request} ${ban}`)).toBe(ban);
});
