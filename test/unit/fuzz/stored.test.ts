import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { openBackup } from "../../../lib/backup/read-file.ts";
import { SetupError } from "../../../lib/base/errors.ts";
import { inSlices } from "../../../lib/base/work.ts";
import { readTranscript } from "../../../lib/client/history/claude-transcript.ts";
import { decodeChanges, decodeCommit, decodeText, decodeTree } from "../../../lib/git/decode.ts";
import { indexLists } from "../../../lib/git/pack-index.ts";
import { CorruptMirror, GitError } from "../../../lib/git/run-git.ts";
import { FUZZ_TIMEOUT, fuzz, mutated, soup, unlessRefused } from "../../support/fuzz.ts";
import { scratchFolder } from "../../support/scratch.ts";

const folder = scratchFolder();
afterAll(() => folder.remove());

function fileOf(content) {
  const path = join(folder.path, "input");
  writeFileSync(path, content);
  return path;
}

const digest = (algorithm, content) => createHash(algorithm).update(content).digest();
const id = fc.uint8Array({ minLength: 20, maxLength: 20 }).map((bytes) => Buffer.from(bytes).toString("hex"));
const name = soup([..."a :.", "100644"], 5).filter((text) => /^[^\0]+$/.test(text));
const entries = fc.uniqueArray(fc.tuple(name, id), { selector: ([path]) => path, maxLength: 5 });

describe("git", FUZZ_TIMEOUT, () => {
  test("a tree reads back, and one that is cut short gives whole entries or is refused", () =>
    fuzz(fc.tuple(entries, fc.nat(200)), async ([files, length]) => {
      const tree = Buffer.concat(
        files.flatMap(([path, blob]) => [Buffer.from(`100644 ${path}\0`), Buffer.from(blob, "hex")]),
      );
      const expected = files.map(([path, blob]) => [path, { kind: "file", id: blob }]);
      expect([...(await inSlices(decodeTree(tree, 40)))]).toEqual(expected);
      const start = await unlessRefused(GitError, () => inSlices(decodeTree(tree.subarray(0, length), 40)));
      expect([...(start ?? [])]).toEqual(expected.slice(0, start?.size ?? 0));
    }));

  test("changes read back, whatever their paths", () =>
    fuzz(entries, async (files) => {
      const output = files.map(([path, blob]) => `:000000 100644 ${"0".repeat(40)} ${blob} A\0${path}\0`).join("");
      expect(await inSlices(decodeChanges(output))).toEqual(
        files.map(([path, after]) => ({ path, before: null, after })),
      );
    }));

  const commit = "tree 1\nauthor Ann Lee <ann@example.com> 1700000000 +0000\ncommitter B <b> 1 +0000\n\nFix it\n";

  test("a commit gives a valid date, and a title and an author that stand in it", () =>
    fuzz(mutated([commit], [..."<>9", "author "]), (text) => {
      const { title, author, date } = decodeCommit(Buffer.from(text));
      expect(text).toContain(title);
      expect(text).toContain(author);
      expect(date.getTime()).not.toBeNaN();
    }));

  test("a text file's lines read back from UTF-8 and UTF-16", () =>
    fuzz(fc.tuple(soup(["a"]), fc.constantFrom("utf8", "utf16le")), async ([text, encoding]) => {
      const file = await inSlices(decodeText(Buffer.from(`\uFEFF${text}\n`, encoding as BufferEncoding)));
      expect(file).toEqual(text.includes("\0") ? "binary" : { lines: `${text}\n`.split(/\r?\n/).slice(0, -1) });
    }));

  test("a pack's index lists exactly its ids, and any changed byte is damage", () =>
    fuzz(
      fc.tuple(fc.uniqueArray(id, { minLength: 1, maxLength: 9 }), fc.nat(), fc.nat()),
      async ([ids, choice, place]) => {
        const listed = ids.slice(1).sort();
        const head = Buffer.alloc(8 + 256 * 4);
        head.writeUInt32BE(listed.length, head.length - 4);
        const body = Buffer.concat([head, Buffer.from(listed.join(""), "hex")]);
        const index = Buffer.concat([body, digest("sha1", body)]);
        const sought = ids[choice % ids.length];
        expect(await indexLists(fileOf(index), sought, new Map())).toBe(listed.includes(sought));
        index[place % index.length] ^= 1;
        await expect(indexLists(fileOf(index), sought, new Map())).rejects.toThrow(CorruptMirror);
      },
      20,
    ));
});

test("a backup is refused unless it is the one that was written", FUZZ_TIMEOUT, () => {
  const key = "00".repeat(32);
  const migrations = [{ name: "a", checksum: "b" }];
  const header = { format: "ibid-backup", version: 1, release: "1", createdAt: "", migrations, hashKey: key };
  const records = [{ ...header, fileKey: { plain: key } }, { table: "A", columns: ["id"] }, ["1"]];
  const body = [...records, { end: { rows: { A: 1 }, sealed: {}, jobs: 0 } }]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join("");
  const whole = `${body}{"sha256":"${digest("sha256", body).toString("hex")}"}\n`;
  return fuzz(
    fc.tuple(mutated([whole], [...'{}[]",:0', "null"]), fc.constantFrom(0, 0, 0, 1, 9, 99)),
    async ([text, cut]) => {
      const packed = gzipSync(text);
      const backup = await unlessRefused(SetupError, () => openBackup(fileOf(packed.subarray(0, packed.length - cut))));
      if (backup) expect(text.startsWith(body) && cut === 0).toBe(true);
      else expect(text === whole && cut === 0).toBe(false);
    },
    40,
  );
});

test("a transcript gives turns of text, and calls only what is not JSON broken", FUZZ_TIMEOUT, () => {
  const value = (...usual) =>
    fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...usual) }, fc.jsonValue({ maxDepth: 1 }));
  const text = soup(
    ["<system-reminder>", "</system-reminder>", "<command-name>", "</command-name>", "/a", "Fix it"],
    6,
  );
  const block = fc.record({
    type: value("text", "tool_use", "tool_result"),
    text,
    name: value("Edit", "Read"),
    input: value({ file_path: "a.ts" }),
    content: value("[main 1234567] Fix"),
  });
  const entry = fc.record({
    type: value("user", "assistant", "summary"),
    timestamp: value("2026-01-01T00:00:00Z", 1e18),
    sessionId: value("one"),
    message: fc.oneof(fc.record({ content: fc.oneof(text, fc.array(block, { maxLength: 3 })) }), value(null)),
  });
  return fuzz(
    fc.array(entry, { maxLength: 5 }),
    async (lines) => {
      const file = fileOf(["{", ...lines.map((line) => JSON.stringify(line))].join("\n"));
      const { session, brokenLines } = await readTranscript(file);
      expect(brokenLines).toEqual([1]);
      for (const { time, prompt = "", response = "", files } of session?.turns ?? []) {
        expect(Date.parse(time)).not.toBeNaN();
        expect([prompt, response, ...files.map(({ path }) => path)].every((part) => typeof part === "string")).toBe(
          true,
        );
      }
    },
    40,
  );
});
