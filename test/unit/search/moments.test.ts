import { expect, test } from "vitest";
import { take } from "../../../lib/base/take.ts";
import { MemoryIndex } from "../../../lib/search/memory-index.ts";

/** Each fact is its text, the paths that it cites, and its globs. Later ones are more useful. */
function finder(facts) {
  const index = new MemoryIndex();
  for (const [usefulness, [id, [text, paths = [], globs = []]]] of Object.entries<never[]>(facts).entries())
    index.put({ id, text, paths, globs, usefulness, subject: "general", reason: "" });
  return (task) => take(index.rank(task, () => true).ranked, 100).map(({ item }) => item.id);
}

test("the start gets commands, then what holds everywhere, then conventions, and nothing local", () => {
  const find = finder({
    tests: ["Run the tests with `npm test`", ["package.json"]],
    said: ["Releases go out on Tuesdays"],
    spread: ["`Order` and `orders` change in step", ["api/order.ts", "db/schema.sql"]],
    convention: ["Use `ctx.log` for output", ["src/pay.ts"]],
    plain: ["Amounts are in cents", ["src/pay.ts"]],
    trivia: ["`parseCard` returns null for 15 digits", ["src/pay.ts"]],
    scoped: ["Never import React", [], ["server/**"]],
  });
  expect(find({ moment: "start" })).toEqual(["tests", "spread", "said", "convention", "plain"]);
});

test("a file gets what applies to it, the most specific first", () => {
  const find = finder({
    cites: ["Amounts are in cents", ["src/pay/card.ts"]],
    names: ["Restart the worker after changing card.ts."],
    folder: ["Ask finance", ["src/pay/"]],
    namesFolder: ["Nothing in `pay/` may log"],
    glob: ["No default exports", [], ["**/*.ts"]],
    word: ["Pay by card"],
    sibling: ["Refunds are queued", ["src/pay/refund.ts"]],
    namesake: ["card.ts draws the border", ["src/ui/card.ts"]],
    excluded: ["No classes", [], ["src/**", "!src/pay/**"]],
  });
  for (const path of ["src/pay/card.ts", "/checkout/src/pay/card.ts"])
    expect(find({ moment: "file", paths: [path] })).toEqual(["cites", "names", "folder", "namesFolder", "glob"]);
  expect(find({ moment: "file" })).toEqual([]);
});

const flaskFacts = {
  config: ["New config keys need a default in `Flask.default_config`", ["src/flask/app.py"]],
  deprecate: ["Deprecations use `warnings.warn` and name the version that removes the feature", ["src/flask/app.py"]],
  instance: ["The instance folder is found by `auto_find_instance_path`", ["src/flask/sansio/app.py"]],
};
const more = Array.from({ length: 27 }, (_, n) => [
  `f${n}`,
  [`Flask opens stream ${n} lazily`, [`src/flask/s${n}.py`]],
]);

test.each([flaskFacts, { ...flaskFacts, ...Object.fromEntries(more) }])(
  "a prompt gets only what it is about",
  (facts) => {
    const find = finder(facts);
    const prompt = (query, rest = {}) => find({ moment: "prompt", query, ...rest });
    expect(prompt("Deprecate `Flask.open_instance_resource`")).toEqual(["deprecate"]);
    expect(prompt("Add a MAX_URL_LENGTH setting")).toEqual(["config"]);
    expect(prompt("Tidy up src/flask/sansio/app.py")).toEqual(["instance"]);
    for (const query of ["", "yes, go ahead", "Move the logo to the left of the company name in the page header"])
      expect(prompt(query, { paths: ["src/flask/app.py"], terms: ["config"] })).toEqual([]);
  },
);

test("accents are folded, and Thai is split into words", () => {
  const find = finder({ plain: ["Resume uploads"], accented: ["Résumé parsing"], thai: ["ห้ามบันทึกรหัสผ่านลงในไฟล์"] });
  for (const query of ["resume", "résumé", "re\u0301sume\u0301"])
    expect(find({ query }).sort()).toEqual(["accented", "plain"]);
  expect(find({ query: "เปลี่ยนรหัสผ่าน" })).toEqual(["thai"]);
});

test("a word of the rule outranks the same word in a trail", () => {
  const find = finder({
    rule: ["Guide › Style › Name each migration by date"],
    trail: ["Migrations › Migration notes › Be brief"],
  });
  expect(find({ query: "migration" })).toEqual(["rule", "trail"]);
});
