import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { IbidError } from "../../../lib/base/errors.ts";
import { occurrencesOf } from "../../../lib/base/occurrences.ts";
import { inSlices } from "../../../lib/base/work.ts";
import { languageOf, withoutComments } from "../../../lib/citations/comments.ts";
import { findCitationsInSentence, parseCitationText } from "../../../lib/citations/parse.ts";
import { formatPlace } from "../../../lib/domain/citation.ts";
import { parseCommentCommand, parseCommentCommands } from "../../../lib/domain/comment-command.ts";
import { insertAfter, replaceOnce } from "../../../lib/domain/notes/edits.ts";
import { linesOf } from "../../../lib/domain/notes/lines.ts";
import { parseNotePath } from "../../../lib/domain/notes/path.ts";
import { escapeGlob } from "../../../lib/learning/reviews/scope.ts";
import { triage } from "../../../lib/learning/reviews/triage.ts";
import { RefusedAnswer } from "../../../lib/llm/provider.ts";
import { readAnswer } from "../../../lib/llm/read-answer.ts";
import { GlobSet, rootsOf } from "../../../lib/text/glob/glob-set.ts";
import { FUZZ_TIMEOUT, fuzz, mutated, soup, unlessRefused } from "../../support/fuzz.ts";

const URL = "https://github.com/acme/shop";

describe("citations", FUZZ_TIMEOUT, () => {
  const text = soup([
    ...'()[]{}`"“”,;:#-%',
    "a.ts",
    "src/",
    ":3",
    "#L4",
    "-9",
    " and ",
    "lines ",
    "user: ",
    URL,
    "/blob/c/",
  ]);

  test("any text gives citations whose paths and symbols stand in it", () =>
    fuzz(text, (written) => {
      for (const citation of [...parseCitationText(written, URL), ...findCitationsInSentence(written, URL)]) {
        if (citation.type === "text") expect(citation.text).not.toBe("");
        else {
          if (!citation.commit) expect(written).toContain(citation.path);
          expect(written).toContain(citation.symbol ?? "");
          expect(Object.values(citation.range ?? {}).every(Number.isInteger)).toBe(true);
        }
      }
    }));

  const place = fc.record({
    path: fc.stringMatching(/^(?:(?:[a-z]{1,4}|\[id\]|\(shop\))\/){0,3}[a-z_-]{1,5}\.(?:ts|py)$/),
    start: fc.integer({ min: 1, max: 9999 }),
    more: fc.nat(50),
  });

  test("a list of places reads back as it was written", () =>
    fuzz(fc.tuple(fc.array(place, { maxLength: 5 }), fc.constantFrom(", ", "; ", "\n")), ([places, separator]) => {
      const written = places.map(({ path, start, more }) => formatPlace(path, start, start + more)).join(separator);
      const expected = places.map(({ path, start, more }) => ({ path, range: { start, end: start + more } }));
      expect(parseCitationText(written, URL)).toMatchObject(expected);
    }));

  const code = soup([
    ..."\"'`#/[]=",
    "/*",
    "*/",
    "//",
    "<!--",
    "-->",
    "--[[",
    '"""',
    "{-",
    "-}",
    "=begin",
    "=end",
    "a",
  ]);

  test("taking comments out of code only blanks characters", () =>
    fuzz(fc.tuple(code, fc.constantFrom("ts", "py", "rb", "lua", "md", "vue", "x")), async ([source, extension]) => {
      const lines = source.split("\n");
      const left = await inSlices(withoutComments(lines, languageOf(`a.${extension}`)));
      expect(left).toHaveLength(lines.length);
      const isKept = (line, index) => line.split("").every((unit, at) => unit === " " || unit === lines[index][at]);
      expect(left.every(isKept)).toBe(true);
    }));
});

describe("comments", FUZZ_TIMEOUT, () => {
  const marks = [
    "/ibid ",
    "remember ",
    "forget ",
    "for me",
    "```",
    "~~~",
    "`",
    "> ",
    "<!--",
    "-->",
    "<pre>",
    "</pre>",
    ":",
    "a",
  ];

  test("each command's id stands in the comment", () =>
    fuzz(soup(marks), (body) => {
      for (const command of parseCommentCommands(body))
        if ("id" in command && !body.includes("<!--")) expect(body).toContain(command.id);
    }));

  test("nothing in a code fence is a command", () =>
    fuzz(soup(marks), (body) => {
      const fence = "`".repeat(body.length + 3);
      expect(parseCommentCommand(`${fence}\n${body}\n${fence}`)).toBeUndefined();
    }));

  const reviews = [
    "We never use `any` in handlers, because it hides bugs.",
    'Always wrap errors (see "docs") in this folder.',
  ];

  test("a rule from a review has a score, and none of the masks that it was read with", () =>
    fuzz(
      mutated(reviews, [...'`"().,?', " unless ", " but ", "http://a"]),
      (body) => {
        const { score, rule } = triage({ body, path: "src/a.ts" });
        expect(score >= 0 && score <= 1).toBe(true);
        expect(rule?.fact ?? "").not.toMatch(/(?:CODE|QUOTE|URL)\d+Z/i);
      },
      30,
    ));
});

describe("globs", FUZZ_TIMEOUT, () => {
  const matches = (globs, path) => new GlobSet(globs).matchesAny([path], path, { steps: 1e6 });
  const name = soup([..."ab*?[]{}(),|@+!.-1"], 6).filter((text) => /^[^/]+$/.test(text) && text !== ".");
  const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));

  test("an escaped path matches itself, and nothing once it is excluded", () =>
    fuzz(path, (file) => {
      expect(matches([escapeGlob(file)], file)).toBe(true);
      expect(matches([escapeGlob(file)], `x${file}`)).toBe(false);
      expect(matches(["**", `!${escapeGlob(file)}`], file)).toBe(false);
    }));

  const piece = fc.constantFrom(
    ["a", "a"],
    ["b", "b"],
    ["?", "[^/]"],
    ["a*", "a[^/]*"],
    ["[!a]", "[^a/]"],
    ["{a,b/a}", "(?:a|b/a)"],
    ["{1..2}", "[12]"],
    ["@(a|b*)", "(?:a|b[^/]*)"],
    ["+(a|ab)", "(?:a|ab)+"],
    ["a/**/b", "a/(?:[^/]+/)*b"],
  );

  test("a glob matches what its regular expression does, and only under its roots", () =>
    fuzz(
      fc.tuple(fc.array(piece, { maxLength: 3 }), fc.stringMatching(/^[ab1]{1,2}(?:\/[ab1]{1,2}){0,2}$/)),
      ([pieces, file]) => {
        const glob = `${pieces.map(([written]) => written).join("")}*`;
        const expected = new RegExp(`^${pieces.map(([, source]) => source).join("")}[^/]*$`).test(file);
        if (!glob.endsWith("**")) expect(matches([glob], file)).toBe(expected);
        if (expected) expect(rootsOf([glob]).some((root) => file.startsWith(root))).toBe(true);
      },
    ));
});

describe("notes", FUZZ_TIMEOUT, () => {
  test("a path is refused, or stays under /memories and reads back the same", () =>
    fuzz(soup(["/", "/", "..", ".", "a", "memories", "e\u0301"], 8), async (rest) => {
      const path = await unlessRefused(IbidError, () => parseNotePath(`/memories${rest}`));
      if (path === undefined) return;
      expect(path).toMatch(/^\/memories(?:\/(?!\.\.?(?:\/|$))[^/\\\0\n]+)*$/);
      expect(parseNotePath(path)).toBe(path);
    }));

  const text = (maxLength) => fc.string({ unit: fc.constantFrom("a", "a", "b", "\n", "$&"), maxLength });

  test("a replacement is made exactly when the old text stands in one place", () =>
    fuzz(fc.tuple(text(12), text(3), text(3)), async ([note, old, replacement]) => {
      const offsets = Array.from({ length: note.length + 1 }, (_, at) => at).filter((at) => note.startsWith(old, at));
      expect([...occurrencesOf(old, note)]).toEqual(offsets);
      const edit = await unlessRefused(IbidError, () => replaceOnce(note, old, replacement));
      expect(edit?.text).toBe(offsets.length === 1 ? note.replace(old, () => replacement) : undefined);
    }));

  test("an insertion adds its lines and keeps the others", () =>
    fuzz(fc.tuple(text(12), fc.nat(5), text(4)), async ([note, line, addition]) => {
      const edit = await unlessRefused(IbidError, () => insertAfter(note, line, addition));
      const expected = linesOf(note).toSpliced(line, 0, ...linesOf(addition || "\n"));
      expect(edit && linesOf(edit.text)).toEqual(line > linesOf(note).length ? undefined : expected);
    }));
});

test("a model's answer is refused, or names only what the model was shown", FUZZ_TIMEOUT, () => {
  const code = { path: "src/a.ts", firstLine: 1, lines: ["a", "b"] };
  const shown = { comment: "Never use eval", code, neighbours: [{ id: "known", text: "Use zod" }] };
  const rule = { durable: true, fact: "Never use eval", subject: "style", paths: ["src/**"], sameAs: 1 };
  const json = JSON.stringify({ ...rule, evidence: { path: code.path, start: 1, end: 2 } });
  const answers = [json, `<think>{}</think>\n\`\`\`json\n${json}\n\`\`\``];
  return fuzz(mutated(answers, [...'{}[]",:-019', "null", "../", "<think>", "```"]), async (text) => {
    const judgement = await unlessRefused(RefusedAnswer, () => readAnswer(text, shown, "model"));
    if (!judgement?.durable) return;
    expect([undefined, "known"]).toContain(judgement.sameAs);
    expect(Object.values(judgement.range ?? {}).every((line) => line === 1 || line === 2)).toBe(true);
    expect(judgement.paths.flatMap((glob) => glob.split("/"))).not.toContain("..");
  });
});
