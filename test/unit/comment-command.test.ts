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
  "/ibidem remember Use tabs",
])("%j is no command", (body) => {
  expect(parseCommentCommand(body)).toBeUndefined();
});

test("text cannot leave a code span", () => {
  expect(codeSpan("a `` b\n\n@everyone `")).toBe("``` a `` b @everyone ` ```");
});
