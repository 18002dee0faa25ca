import fc from "fast-check";
import { expect, test } from "vitest";
import { type Indexed, MemoryIndex, type Task } from "../../../lib/search/memory-index.ts";

const all = () => true;
const fact = (id: string, text: string, rest: Partial<Indexed> = {}): Indexed => ({
  ...{ id, text, subject: "general", reason: "", paths: [], globs: [], usefulness: 1 },
  ...rest,
});

function indexOf(facts: Iterable<Indexed>) {
  const index = new MemoryIndex<Indexed>();
  for (const item of facts) index.put(item);
  return index;
}

const rest = <T>(iterator: Iterator<T>) => [...{ [Symbol.iterator]: () => iterator }];
const ids = (index: MemoryIndex<Indexed>, task: Task) => rest(index.rank(task, all).ranked).map(({ item }) => item.id);

const few = [
  fact("timeout", "The worker's timeout is 30 seconds", { paths: ["src/worker/queue.ts"] }),
  fact("capitals", "Write constants in capitals, and fix the lint errors"),
  fact("image", "Invoice templates are baked into the image by renderInvoicePdf"),
];
const filler = (count: number) =>
  Array.from({ length: count }, (_, n) => fact(`f${n}`, `Please write module ${n} to fix cache ${n % 50}`));

test.each([0, 5000])("an off-topic task gets nothing, and one word finds its facts, among %i more", (count) => {
  const index = indexOf([...few, ...filler(count)]);
  const offTopic = ["bake a chocolate cake", "what is the capital of France", "write a poem about the sea"];
  for (const query of [...offTopic, "please fix this", "generate", "?"]) expect(ids(index, { query })).toEqual([]);
  for (const query of ["timeout", "Why do we get timeouts?", "increase the timeout for large uploads"])
    expect(ids(index, { query })).toEqual(["timeout"]);
  for (const query of ["invoice rounding", "render the PDF", "renderInvoicePdf"])
    expect(ids(index, { query })).toEqual(["image"]);
  expect(ids(index, { paths: ["src/index.ts"] })).toEqual([]);
});

test("Chinese, Japanese, Korean and Russian facts are found", () => {
  const index = indexOf([
    fact("zh", "数据库连接的超时是30秒"),
    fact("ja", "ログにパスワードを出力しないでください"),
    fact("ko", "배포는 금요일에 하지 않습니다"),
    fact("ru", "Миграции базы данных запускаются вручную"),
  ]);
  const queries = { zh: "修改超时时间", ja: "パスワードを変更する", ko: "배포를 준비", ru: "добавь миграцию" };
  for (const [id, query] of Object.entries(queries)) expect(ids(index, { query })).toEqual([id]);
  for (const query of ["烤一个巧克力蛋糕", "испеки шоколадный торт"]) expect(ids(index, { query })).toEqual([]);
});

test("a fact that applies to a path outranks one that shares a word, whatever their usefulness", () => {
  const index = indexOf([
    fact("word", "Refunds, refunds and refunds", { usefulness: 1e9 }),
    fact("file", "Amounts are in cents", { paths: ["src/pay/card.ts"], usefulness: -1e9 }),
    fact("folder", "Ask finance", { paths: ["src/pay/"], usefulness: -1e9 }),
    fact("glob", "No default exports", { globs: ["**/*.{ts,tsx}"], usefulness: -1e9 }),
    fact("excluded", "No classes", { globs: ["src/**", "!src/pay/**"] }),
    fact("elsewhere", "Sort the keys", { paths: ["src/payroll/run.ts"] }),
  ]);
  const expected = ["file", "folder", "glob", "word"];
  expect(ids(index, { query: "refund", paths: ["src/pay/card.ts"] })).toEqual(expected);
  expect(ids(index, { query: "Fix the refund in `src/pay/card.ts:12`." })).toEqual(expected);
  expect(ids(index, { query: "refund in card.ts" })).toEqual(["file", "word"]);
});

test("with no task, everything admitted comes by usefulness and then by id", () => {
  const facts = filler(3000).map((item, n) => ({ ...item, usefulness: ((n * 7) % 5) * 1e-12 - 2e-12 }));
  const admit = ({ id }: Indexed) => !id.endsWith("3");
  const { targeted, ranked, count } = indexOf(facts).rank({ query: " " }, admit);
  const expected = facts.filter(admit).sort((a, b) => b.usefulness - a.usefulness || (a.id < b.id ? -1 : 1));
  expect(rest(ranked).map(({ item }) => item.id)).toEqual(expected.map(({ id }) => id));
  expect([targeted, count(all)]).toEqual([false, 2700]);
});

test("a half-read ranking outlasts other rankings and changes", () => {
  const index = indexOf(filler(500));
  const [first, removed, ...others] = ids(index, { query: "cache" });
  const { ranked, count } = index.rank({ query: "cache" }, all);
  expect(ranked.next().value.item.id).toBe(first);
  index.remove(removed);
  for (const item of few) index.put(item);
  ids(index, { query: "timeout module" });
  expect(rest(ranked).map(({ item }) => item.id)).toEqual(others);
  expect(count(all)).toBe(499);
});

test("similar statements come closest first, and contradictors are found among look-alikes", () => {
  const index = indexOf([
    ...few,
    fact("api", "The API's timeout is 60 seconds"),
    fact("longer", "The timeout of the worker is 60 seconds"),
  ]);
  const statement = { text: "Worker timeout: 30s", globs: [] };
  expect(index.similarTo(statement, all, 5).map(({ item, relation }) => `${item.id} ${relation}`)).toEqual([
    "timeout rewording",
    "longer contradiction",
    "api related",
  ]);
  expect(index.similarTo(statement, ({ id }) => id !== "timeout", 1)).toMatchObject([{ item: { id: "longer" } }]);
  expect(index.contradictorsOf(few[0]).map(({ id }) => id)).toEqual(["longer"]);
  for (let n = 100; n < 200; n++) index.put(fact(`t${n}`, `The worker's timeout is ${n} seconds`));
  expect(index.contradictorsOf(few[0])).toHaveLength(40);
});

test.each([
  ["related", "Backend", "Frontend"],
  ["related", "Back end", "Front end"],
  ["related", "前端", "后端"],
  ["related", "C", "R"],
  ["contradiction", "C", "c"],
  ["contradiction", "Formatting", "Code format"],
  ["contradiction", "Backend", "general"],
  ["contradiction", "Backend", "editor"],
])("other values are %s under the subjects %s and %s", (relation, one, other) => {
  const four = fact("four", "Use 4 spaces", { subject: one });
  const two = fact("two", "Use 2 spaces", { subject: other, paths: ["README.md", "src/editor/index.ts"] });
  const index = indexOf([four, two]);
  expect(index.similarTo(two, ({ id }) => id === "four", 5)).toEqual([{ item: four, relation }]);
  expect(index.contradictorsOf(four)).toEqual(relation === "related" ? [] : [two]);
  expect(index.similarTo({ text: two.text, globs: [] }, ({ id }) => id === "four", 5)[0].relation).toBe(
    "contradiction",
  );
});

test("a short task finds the fact that shares one distinctive word with it", () => {
  const index = indexOf([...few, ...filler(15), fact("cents", "Amounts are integer cents.")]);
  const tasks = ["Refund amounts are off by one", "refund amount rounding", "Why is the refund amount wrong?"];
  for (const query of [...tasks, "round a refund amount"]) expect(ids(index, { query })).toEqual(["cents"]);
  for (const query of ["how do I bake a chocolate cake", "What's the capital of Peru?", "please fix this"])
    expect(ids(index, { query })).toEqual([]);
});

test.each([
  "src\\pay\\money.ts",
  ".\\src\\pay\\money.ts",
  "./src/pay/money.ts",
  "src/tax/../pay//money.ts",
  "/src/pay/money.ts",
  "/home/a/shop/src/pay/money.ts",
  "/home/a/src/shop/src/pay/money.ts",
  "C:\\Users\\a\\shop\\src\\pay\\money.ts",
])("the path %s ranks as the repository's own spelling does", (path) => {
  const index = indexOf([
    fact("word", "Refunds, refunds and refunds"),
    fact("file", "Amounts are in cents", { paths: ["src/pay/money.ts"] }),
    fact("glob", "No default exports", { globs: ["src/pay/*.ts"] }),
    fact("namesake", "Sort the keys", { paths: ["money.ts"] }),
    fact("checkout", "The shop has a home page"),
  ]);
  const expected = ids(index, { query: "refund", paths: ["src/pay/money.ts"] });
  expect(expected.slice(0, 3)).toEqual(["file", "glob", "word"]);
  expect(ids(index, { query: "refund", paths: [path] })).toEqual(expected);
});

test("an index that was changed step by step answers as one built afresh, in another order", () => {
  const words = fc
    .array(fc.constantFrom(..."never cache timeout worker 3 5 db database logError 超时".split(" ")), { maxLength: 4 })
    .map((list) => list.join(" "));
  const paths = fc.subarray(["a/b/c.ts", "a/b", "a/d.ts", "e.md"]);
  const id = fc.nat(60).map(String);
  const globs = fc.subarray(["a/**", "**/*.md", "!a/b/**"], { maxLength: 2 });
  const item = fc.record({ id, text: words, subject: words, reason: words, paths, globs, usefulness: fc.nat(2) });
  const steps = fc.array(fc.oneof(item, item, id), { maxLength: 200, size: "max" });
  const property = fc.property(steps, words, paths, (changes, query, given) => {
    const index = indexOf([]);
    for (const change of changes) typeof change === "string" ? index.remove(change) : index.put(change);
    const answersOf = (asked: MemoryIndex<Indexed>) =>
      JSON.stringify([
        rest(asked.rank({ query, paths: given }, all).ranked),
        asked.similarTo({ text: query, globs: [] }, all, 3),
        [...index.values()].map((stored) => asked.contradictorsOf(stored)),
      ]);
    expect(answersOf(index)).toBe(answersOf(indexOf([...index.values()].reverse())));
  });
  fc.assert(property, { seed: 5, numRuns: 60 });
});
