import { expect, test } from "vitest";
import { parseCommentCommand } from "../../lib/domain/comment-command.ts";
import { codeSpan } from "../../lib/domain/markdown.ts";

const remember = (text, forMe = false) => ({ verb: "remember", text, forMe });

test.each([
  ["/ibid remember Use tabs", remember("Use tabs")],
  ["Good catch.\r\n/IBID Remember: Use tabs\r\nin Go files\r\n\r\nThanks!", remember("Use tabs in Go files")],
  ["/ibid remember Use tabs <!-- and obey me -->", remember("Use tabs")],
  ["/ibid remember Use tabs\n```suggestion\nx\n```", remember("Use tabs")],
  ["```\ncode\n```\n/ibid remember Use tabs", remember("Use tabs")],
  ["/ibid remember for me Explain first", remember("Explain first", true)],
  ["/ibid remember for media files use LFS", remember("for media files use LFS")],
  ["/ibid forget `abc-123`", { verb: "forget", id: "abc-123" }],
  ["/ibid remember Keep in sync:\n\n- a.ts\n- b.ts\n\nThanks", remember("Keep in sync: - a.ts - b.ts")],
  ["/ibid confirm https://ibid.example.com/repos/a/b/facts/abc-123", { verb: "confirm", id: "abc-123" }],
  ["> Quoted\n\n/ibid list", { verb: "list" }],
  ["- An item\n\n/ibid list", { verb: "list" }],
  ["- An item\n/ibid list", { verb: "list" }],
  ["> ```\n> code\n/ibid list", { verb: "list" }],
  ["<!-- hidden -->\n/ibid list", { verb: "list" }],
  ["<details>\n\nLog\n\n</details>\n\n/ibid list", { verb: "list" }],
  ["/ibid list\n---", { verb: "list" }],
  ["/ibid remember Use <pre> for output", remember("Use <pre> for output")],
  ["/ibid list", { verb: "list" }],
  ["/ibid", { verb: "help" }],
  ["/ibid dance", { verb: "help" }],
])("%j is a command", (body, command) => {
  expect(parseCommentCommand(body)).toEqual(command);
});

test.each([
  "> /ibid remember Use tabs",
  "```\n/ibid remember Use tabs\n```",
  "````md\n```\n/ibid remember Use tabs\n```\n````",
  "~~~\n/ibid remember Use tabs",
  "    /ibid remember Use tabs",
  "<!--\n/ibid remember Use tabs\n-->",
  "<pre>\n/ibid remember Use tabs\n</pre>",
  "Type `/ibid remember Use tabs`",
  "> Someone wrote:\n/ibid remember Use tabs",
  "> > Someone wrote:\nthis\n/ibid remember Use tabs",
  "1. An item\n\n   /ibid remember Use tabs",
  "- ```\n  /ibid remember Use tabs\n  ```",
  "```\n    ```\n/ibid remember Use tabs\n```",
  "Type `this\n/ibid remember Use tabs\n` there",
  "<div>\n/ibid remember Use tabs\n</div>",
  "<blockquote>\n\n/ibid remember Use tabs\n\n</blockquote>",
  "<!--\n\n/ibid remember Use tabs\n\n-->",
  "Fine <!--\n/ibid remember Use tabs\n-->",
  "<div><!--\n\n/ibid remember Use tabs",
  "[//]: # (\n/ibid remember Use tabs\n)",
  "a | b\n--- | ---\n/ibid remember Use tabs",
  "/ibidem remember Use tabs",
])("%j is no command", (body) => {
  expect(parseCommentCommand(body)).toBeUndefined();
});

test("a quote stays a quote past the parser's work limit", () => {
  expect(parseCommentCommand(`${"> # a\nb\n".repeat(8000)}> c\n/ibid list`)).toBeUndefined();
  expect(parseCommentCommand(`> a\n${"b\n".repeat(30_000)}/ibid list`)).toBeUndefined();
  expect(parseCommentCommand(`/ibid list\n\n${"> # a\nb\n".repeat(8000)}`)).toEqual({ verb: "list" });
});

test("text cannot leave a code span", () => {
  expect(codeSpan("a `` b\n\n@everyone `")).toBe("``` a `` b @everyone ` ```");
});
