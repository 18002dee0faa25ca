import { randomUUID } from "node:crypto";
import { limits } from "../../lib/domain/limits.ts";

// Each input with the shapes that cost most, and with ordinary text. A shape makes a text of about a given size in
// bytes. `prepare` sets up what is not to be measured, and returns a function that sends the input.

const COMMENT_CHARACTERS = 65_536;
const LEARNED_FILE_CHARACTERS = 199_000;

const fill =
  (unit, before = "", after = "") =>
  (size) =>
    before + unit.repeat(Math.max(1, (size - Buffer.byteLength(before + after)) / Buffer.byteLength(unit))) + after;

const numbered =
  (line, before = "", after = "") =>
  (size) => {
    const lines = [];
    for (let left = size - before.length - after.length - line(1e7).length; left > 0; left -= lines.at(-1).length)
      lines.push(line(lines.length));
    return before + lines.join("") + after;
  };

const rule = (n) => `Always validate the input of handler ${n} before it reaches the database.`;
const prose = numbered((n) => `${rule(n)} `);
const code = numbered((n) => `export const limit${n} = retry(${n}, "request"); // Tries again.\n`);
const ticks = (size) => `${"`".repeat(size / 2 - 1)}${"a".repeat(size / 2 - 1)}\``;

/** For any field of free text. */
const texts = {
  ordinary: prose,
  "combining marks": fill("\u0301\u0316", "a"),
  "token prefixes": fill("ghs_1_"),
  backticks: ticks,
  spaces: fill(" ", "a", "a"),
  punctuation: fill("!.", "a", "a"),
  capitals: fill("A", "", "a"),
  numbers: fill("1,111"),
};

const status = async (answer) => (await answer).status;
const post =
  (served, path, body, login = "writer") =>
  () =>
    status(served.api(login).post(path, body));
const SMALL = { "a.ts": "export const API_TIMEOUT = 5;\n" };

let shared;
/** One repository for the inputs that leave nothing behind to slow the next. */
async function sharedRepository(served) {
  shared ??= (await served.repository(SMALL)).name;
  return shared;
}

async function liveRepository(served, files = SMALL) {
  const owner = served.sandbox.as("org-owner");
  const name = await owner.createRepository("acme", randomUUID());
  await owner.push(name, { files });
  return name;
}

/** Does something on GitHub, and returns a function that delivers its events. */
async function held({ sandbox }, act) {
  sandbox.webhooks.hold();
  await act(sandbox.as("writer"));
  const deliveries = sandbox.webhooks.release();
  return async () => {
    for (const delivery of deliveries) await sandbox.webhooks.send(delivery);
    return deliveries.at(-1).status;
  };
}

const store = async (served, fields, repository?) =>
  post(served, `/repos/${repository ?? (await sharedRepository(served))}/facts`, {
    fact: `The limit of ${randomUUID().slice(0, 8)} is 5`,
    citations: ["a.ts:1"],
    ...fields,
  });

const pushed = (name, path, shapes) => ({
  name,
  shapes,
  async prepare(served, shape, share) {
    const repository = await liveRepository(served);
    const files = { [path]: shape(share * LEARNED_FILE_CHARACTERS) };
    return held(served, (writer) => writer.push(repository, { files }));
  },
});

const comment = (name, lead, shapes) => ({
  name,
  shapes,
  async prepare(served, shape, share) {
    const repository = await liveRepository(served);
    const writer = served.sandbox.as("writer");
    await writer.push(repository, { branch: "change", files: { "a.ts": "export const API_TIMEOUT = 6;\n" } });
    const pull = await writer.openPull(repository, { head: "change" });
    const body = lead + shape(share * COMMENT_CHARACTERS - lead.length);
    return held(served, () => writer.reviewComment(repository, pull, { body, path: "a.ts", line: 1 }));
  },
});

const cited = (name, shapes, citation) => ({
  name,
  shapes,
  async prepare(served, shape, share) {
    const text = `${SMALL["a.ts"]}${shape(share * limits.citedFileBytes - 100)}`;
    const repository = await liveRepository(served, { "a.ts": text });
    const send = await store(served, { citations: [citation] }, repository);
    // The cited line changes too, so the fact is then looked for all over the file.
    const edited = { "a.ts": `\n${text.replace("API_TIMEOUT = 5", "WAIT = 30")}` };
    return async () => {
      const stored = await send();
      await served.sandbox.as("writer").push(repository, { files: edited });
      return stored;
    };
  },
});

const note = (served, fields) =>
  post(served, "/user/notes", { path: `/memories/${randomUUID()}.md`, ...fields }, "solo");
const WORKFLOW = "on: push\njobs:\n  check:\n    steps:\n";
const sentences = (sentence) => fill(`${sentence}.\n\n`);

export const inputs = [
  {
    name: "note",
    shapes: { ...texts, "empty lines": fill("\n") },
    prepare: (served, shape, share) => note(served, { command: "create", file_text: shape(share * limits.noteBytes) }),
  },
  {
    name: "str_replace",
    shapes: {
      ordinary: (size) => [prose(size), rule(7)],
      "near matches": (size) => ["a ".repeat(size / 2), `${"a ".repeat(size / 8)}b${" a".repeat(size / 8)}`],
    },
    async prepare(served, shape, share) {
      const [file_text, old_str] = shape(share * limits.noteBytes);
      const path = `/memories/${randomUUID()}.md`;
      await note(served, { command: "create", path, file_text })();
      return note(served, { command: "str_replace", path, old_str, new_str: "" });
    },
  },
  {
    name: "store",
    shapes: texts,
    prepare: (served, shape, share) =>
      store(served, {
        fact: shape(share * limits.textCharacters),
        reason: shape(share * limits.reasonCharacters),
        citations: Array(limits.citations).fill({ type: "text", text: shape(share * limits.citationCharacters) }),
      }),
  },
  {
    name: "citations",
    shapes: {
      ordinary: prose,
      "open brackets": fill("("),
      commas: fill("a,"),
      "symbols and notes": fill(`${"#a (".repeat(490)};`),
      "path of spaces": fill(`${"a/ ".repeat(660)}\n`),
    },
    prepare: (served, shape, share) =>
      store(served, {
        citations: Array(limits.citations).fill(shape(share * limits.citations * limits.citationCharacters)),
      }),
  },
  {
    name: "snippets",
    shapes: {
      ...texts,
      ordinary: code,
      "open comments": fill("/* \n", "a\n"),
      "escaped quotes": fill(`${'\\"'.repeat(4000)}\n`),
      "short lines": fill("a\n"),
    },
    prepare(served, shape, share) {
      const citation = { type: "file", path: "a.ts", snippet: shape(share * (limits.snippetBytes - 100)) };
      const count = Math.floor((share * limits.apiBodyBytes) / JSON.stringify(citation).length);
      return store(served, { citations: Array(count - 1).fill(citation) });
    },
  },
  cited(
    "cited file",
    {
      ordinary: code,
      "one line": numbered((n) => `limit${n}=${n};`),
      "one number": fill("1_"),
      "open comments": fill("/* \n"),
      "open classes": fill(`${"=/[".repeat(3000)}\n`),
      "escaped quotes": fill(`${'\\"'.repeat(4000)}\n`),
      "short lines": fill("a\n"),
    },
    "a.ts:1",
  ),
  cited(
    "whole file",
    { ordinary: code, "one line": numbered((n) => `limit${n}=${n};`), "one word": fill("a") },
    "a.ts",
  ),
  cited(
    "symbol",
    { ordinary: code, "short lines": fill("a\n"), "near definitions": fill(`${"def (".repeat(190)} b.c\n`) },
    "a.ts:b.c",
  ),
  {
    name: "recall",
    shapes: { ...texts, slashes: fill("/") },
    async prepare(served, shape, share) {
      const paths = Array.from({ length: 990 }, (_, n) => `${n}/${shape(share * 990)}`);
      const query = shape(share * limits.taskBytes);
      return post(served, "/recall", { repository: await sharedRepository(served), query, paths });
    },
  },
  {
    name: "globs",
    shapes: {
      ordinary: fill("src/", "", "*.ts"),
      stars: fill("*a", "", "b"),
      choices: fill("{a,b}"),
      ranges: fill("{1..999}"),
      groups: fill("*(a|aa)"),
      "open classes": fill("["),
    },
    async prepare(served, shape, share) {
      const repository = await liveRepository(served);
      const globs = (fact) => Array.from({ length: limits.globs }, (_, n) => `${shape(share * 990)}${fact}-${n}`);
      for (let fact = 0; fact < 20; fact++) await (await store(served, { paths: globs(fact) }, repository))();
      const paths = Array.from({ length: 1000 }, (_, n) => `${"a".repeat(900)}${n}`);
      return post(served, "/recall", { repository, paths, loadedFiles: globs("") });
    },
  },
  {
    name: "request body",
    shapes: {
      ordinary: fill("a", '{"other":"', '"}'),
      "many objects": fill("{},", '{"paths":[', "{}]}"),
      "many values": fill("0,", '{"paths":[', "0]}"),
      "many keys": numbered((n) => `"k${n}":0,`, "{", '"k":0}'),
      nesting: (size) => `{"paths":${"[".repeat(size / 2 - 10)}${"]".repeat(size / 2 - 10)}}`,
    },
    prepare(served, shape, share) {
      const request = { method: "POST", headers: bearer(served), body: shape(share * limits.apiBodyBytes) };
      return () => status(fetch(`${served.url}/api/v1/recall`, request));
    },
  },
  comment("comment", "", {
    ...texts,
    "long sentences": sentences(`We never use the ${"very-long-name".repeat(3)} ${"so we put one, ".repeat(35)}`),
    "one long word": sentences(`We call the ${"ab".repeat(280)} a b c d e f g`),
    "open comments": fill("<!--", "`<!--`", "\u2028"),
    "wrapped lines": fill("the\n"),
  }),
  comment("command", "/ibid remember ", { ...texts, places: fill("a.ts:1 ") }),
  pushed("AGENTS.md", "AGENTS.md", {
    ordinary: numbered((n) => `- ${rule(n)}\n`),
    backticks: fill(`${ticks(48_000)}\n`),
    "combining marks": fill(`- Use a${"\u0301\u0316".repeat(450)}\n`),
    "long words": numbered((n) => `- Use ${"ab".repeat(480)}${n} a b c d e f g!\n`),
    "open markup": fill(`- Use ${"[*_<!--".repeat(280)}\n`),
    "many items": fill("- a\n", "Never:\n"),
    "many headings": fill("# Never\n"),
    "nested lists": numbered((n) => `${"  ".repeat(n % 50)}- Never do these:\n`),
    "front matter": fill("{", "---\nglobs: ", "\n---\n- Use tabs.\n"),
  }),
  pushed("CONTRIBUTING.rst", "CONTRIBUTING.rst", {
    ordinary: numbered((n) => `- ${rule(n)}\n`),
    "one paragraph": fill("a\n"),
    roles: fill(`Use ${":a".repeat(900)}\n\n`),
  }),
  pushed("workflow", ".github/workflows/ci.yml", {
    ordinary: fill("      - run: npm test\n", WORKFLOW),
    aliases: numbered((n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`, "a0: &a0 [x]\n"),
    nesting: fill("["),
    "equal keys": fill("a: 1\n"),
    "late steps": (size) => `a: |\n  a${"\n".repeat(size * 0.7)}${fill("      - run: npm test\n", WORKFLOW)(size / 4)}`,
  }),
  pushed("package.json", "package.json", {
    ordinary: numbered((n) => `"s${n}": "vitest",\n`, '{"scripts": {', '"test": "vitest"}}'),
    nesting: fill("["),
    "long script": fill(" -", '{"scripts": {"format": "prettier ', '"}}'),
  }),
  pushed("pyproject.toml", "pyproject.toml", {
    ordinary: numbered((n) => `key${n} = "value"\n`, "[tool.pytest]\n"),
    nesting: fill("[", "a = "),
    "dotted keys": fill("a.", "", "a = 1"),
    tables: fill("[[a]]\n"),
  }),
  pushed("Makefile", "Makefile", {
    ordinary: numbered((n) => `target${n}:\n\tpytest\n`),
    "long recipe": fill("\ta\n", "test:\n"),
  }),
  {
    name: "import",
    shapes: {
      ordinary: numbered((n) => `${JSON.stringify({ fact: rule(n), reason: prose(900) })}\n`),
      "ordinary Markdown": numbered((n) => `- ${rule(n)} ${prose(900)}\n`),
      "ordinary CSV": numbered((n) => `"${rule(n)} ${prose(900)}",shop\n`, "Learning,Repository\n"),
      backticks: fill(`${ticks(48_000)}\n`, "- Use tabs.\n"),
      "one line": fill("a ", "- Use tabs.\n"),
      "long headings": fill(`# ${"never ".repeat(8000)}\n- Use tabs.\n`),
      "open strings": fill(`{\\"${"a".repeat(1000)}\\\n`, '{"fact":"Use tabs"}\n'),
      "many keys": (size) => numbered((n) => `"k${n}":0,`, "{", '"fact":"Use tabs"}\n')(size / 5).repeat(5),
      "many values": (size) => fill("{},", '{"fact":"Use tabs","paths":[', "{}]}\n")(size / 5).repeat(5),
      "many cells": fill(`a${",".repeat(16_000)}${"a".repeat(200_000)}\n`, "Learning,Repository\n"),
      "quoted lines": fill(`${'"a\nb",'.repeat(16_000)}\n`, "Learning,Repository\n"),
    },
    async prepare(served, shape, share) {
      const url = `${served.url}/api/v1/imports?dryRun=true&repository=${await sharedRepository(served)}`;
      const body = Buffer.from(shape(share * limits.importBytes));
      // The file is read whole before the answer starts. Each record then costs what a store does.
      return async () => {
        const response = await fetch(url, { method: "POST", headers: bearer(served), body });
        await response.body.cancel();
        return response.status;
      };
    },
  },
  {
    name: "webhook",
    shapes: {
      ordinary: numbered((n) => `"src/generated/module-${n}/index.ts",`, "[", '""]'),
    },
    async prepare(served, shape, share) {
      const { webhooks } = served.sandbox;
      const repository = await liveRepository(served);
      webhooks.hold();
      await served.sandbox.as("writer").push(repository, { files: { "b.ts": "" } });
      const [delivery] = webhooks.release();
      const added = shape(share * limits.webhookBytes - 20_000);
      const body = delivery.body.replace('"commits":[', () => `"commits":[{"added":${added}},`);
      return () => webhooks.send({ ...delivery, body });
    },
  },
];

const bearer = (served) => ({ authorization: `Bearer ${served.tokens.writer}` });
