import fc from "fast-check";
import { expect, test } from "vitest";
import { trackAnchor } from "../../lib/citations/track.ts";
import { gitRepository } from "../support/git-repository.ts";

// Few words and many repeats, so that look-alikes abound.
const word = fc.constantFrom("alpha", "beta", "gamma", "delta");
const line = fc.oneof(
  fc.constantFrom("", "}", "return;", "/*", "*/"),
  fc.tuple(word, fc.nat(3)).map(([name, value]) => `const ${name} = ${value};`),
  fc.tuple(word, word).map(([name, other]) => `if (${name}(${other}, "a b")) {`),
  word.map((name) => `// ${name} matters`),
);
const file = fc.array(line, { minLength: 1, maxLength: 25 });

const lineEdits = {
  insert: (lines, at, text) => lines.toSpliced(at, 0, text),
  replace: (lines, at, text) => lines.toSpliced(at, 1, text),
  remove: (lines, at) => lines.toSpliced(at, 2),
  comment: (lines, at) => lines.toSpliced(at, 1, `// ${lines[at]}`),
  copy: (lines, at) => [...lines.slice(at, at + 3), ...lines],
  move: (lines, at) => [...lines.toSpliced(at, 4), ...lines.slice(at, at + 4)],
  indent: (lines, at) => lines.map((text, index) => (index >= at ? `\t${text}` : text)),
  wrap: (lines) => lines.flatMap((text) => text.split(/(?<=^\s*const \w+ =)/)),
};
const edit = (...kinds) => fc.record({ kind: fc.constantFrom(...kinds), at: fc.nat(), text: line });
const applied = (lines, edits) =>
  edits.reduce(
    (all, { kind, at, text }) => (all.length > 0 ? lineEdits[kind](all, at % all.length, text) : [text]),
    lines,
  );

const squeezed = (lines, { start, end }) =>
  lines
    .slice(start - 1, end)
    .join("")
    .replace(/\s/g, "");

/** Commits the two states, and tracks every range of one to three lines from the first to the second. */
async function trackAll(repository, before, files, lineEnd = "\n") {
  const written = (lines, end) => lines?.map((text) => text + end).join("") ?? null;
  const commit = repository.commit({ "a.ts": written(before, "\n"), "b.ts": null });
  const head = repository.commit(
    Object.fromEntries(Object.entries(files).map(([path, lines]) => [path, written(lines, lineEnd)])),
  );
  const { id: objectId } = await repository.reader.entry(commit, "a.ts");
  const ranges = before
    .flatMap((_, index) => [1, 2, 3].map((size) => ({ start: index + 1, end: index + size })))
    .filter(({ end }) => end <= before.length);
  const track = (range) =>
    trackAnchor(repository.reader, { kind: "lines", path: "a.ts", commit, objectId, range, excerpt: null }, head);
  return Promise.all(ranges.map(async (range) => ({ range, tracked: await track(range), again: await track(range) })));
}

test("under random edits, intact and moved always point at equal code", async () => {
  const repository = gitRepository({});
  const seen = new Set();
  const edits = fc.array(edit(...Object.keys(lineEdits)), { maxLength: 6 });
  const property = fc.asyncProperty(file, edits, fc.nat(), fc.boolean(), async (before, changes, cut, crlf) => {
    // What lies past the cut moves to another file; a cut at 0 is a rename.
    const edited = applied(before, changes);
    const at = cut % (edited.length * 2 + 1);
    const files = { "a.ts": at === 0 ? null : edited.slice(0, at), "b.ts": edited.slice(at) };
    for (const { range, tracked, again } of await trackAll(repository, before, files, crlf ? "\r\n" : "\n")) {
      seen.add(tracked.status);
      expect(again).toEqual(tracked);
      if (tracked.status === "gone") continue;
      expect(tracked.range.start).toBeGreaterThanOrEqual(1);
      expect(tracked.range.end).toBeGreaterThanOrEqual(tracked.range.start);
      expect(tracked.range.end).toBeLessThanOrEqual(files[tracked.path].length);
      if (tracked.status === "changed") continue;
      expect(squeezed(files[tracked.path], tracked.range)).toBe(squeezed(before, range));
      expect(tracked.status === "intact").toBe(
        tracked.path === "a.ts" && tracked.range.start === range.start && tracked.range.end === range.end,
      );
    }
  });
  await fc.assert(property, { seed: 20_260_102, numRuns: 60 });
  expect([...seen].sort()).toEqual(["changed", "gone", "intact", "moved"]);
});

test("formatting alone never loses code", async () => {
  const repository = gitRepository({});
  const property = fc.asyncProperty(
    file,
    fc.array(edit("indent", "wrap"), { minLength: 1, maxLength: 3 }),
    async (before, changes) => {
      for (const { range, tracked } of await trackAll(
        repository,
        before,
        { "a.ts": applied(before, changes) },
        "\r\n",
      )) {
        if (squeezed(before, range) !== "")
          expect(["intact", "moved"], JSON.stringify(range)).toContain(tracked.status);
      }
    },
  );
  await fc.assert(property, { seed: 20_260_103, numRuns: 30 });
});
