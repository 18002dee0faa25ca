import { isIbidError } from "../../lib/base/errors.ts";
import { packagePath } from "../../lib/base/package-path.ts";
import { doubtedBy, withAnswer } from "../../lib/citations/answers.ts";
import { recordLandings } from "../../lib/citations/landings.ts";
import { checkModelReply } from "../../lib/citations/model-answer.ts";
import { packetOf } from "../../lib/citations/packet.ts";
import { resolveCitation } from "../../lib/citations/resolve.ts";
import { withFirstDoubt } from "../../lib/citations/unsupported.ts";
import { restsOnCode, verifyFact } from "../../lib/citations/verify.ts";
import { isWithheld } from "../../lib/domain/citation.ts";
import { isSensitivePath } from "../../lib/domain/guard/sensitive-paths.ts";
import { packetText } from "../../lib/domain/packet.ts";
import { GitReader } from "../../lib/git/git-reader.ts";
import { RefusedAnswer } from "../../lib/llm/provider.ts";
import { readRecheckReply, recheckPrompt } from "../../lib/llm/recheck.ts";
import { readCases } from "./cases.ts";
import { configuredModel } from "./configured-model.ts";
import { median, target } from "./report.ts";

/** A clone may lack its largest files. Ibid would not read those either. */
class CloneReader extends GitReader {
  text(id) {
    return super.text(id).catch(() => "too_large");
  }
  sketch(id) {
    return super.sketch(id).catch(() => null);
  }
}

const cite = (tree, fact, path, range) =>
  resolveCitation({ ...tree, fact, refName: tree.commit }, { type: "file", path, range });

/** Answers by the label. Where the code is gone it can cite only what the packet shows, and otherwise gives no answer. */
async function answerByLabel({ item, tree, fact, examination, packet }) {
  const holds = item.label === "true";
  const [match] = holds && !restsOnCode(examination) ? packet.matches : [];
  const cited = match ? [await cite(tree, fact.text, match.path, { start: match.line, end: match.line })] : [];
  return { doubted: doubtedBy(examination, { answer: holds ? "holds" : "wrong", citations: cited[0] }), holds, cited };
}

function answerByModel(model) {
  return async ({ tree, fact, examination, packet }) => {
    const reply = readRecheckReply(await model.ask(recheckPrompt(packet)), packet);
    return reply.answer === "unsure" ? null : checkModelReply(tree, fact, examination, { ...reply, fact: null }, []);
  };
}

async function afterAnswer(question, answerer) {
  const { tree, fact, examination } = question;
  const answer = await answerer(question).catch((error) => {
    if (isIbidError(error) || error instanceof RefusedAnswer) return null;
    throw error;
  });
  if (!answer) return examination.verdict;
  const answered = { ...fact, citations: withAnswer(fact, answer.doubted, answer.holds, answer.cited) };
  const citations = await recordLandings(
    tree.reader,
    answered,
    tree.commit,
    await verifyFact(tree.reader, answered, tree.commit),
  );
  const { verdict, isDue } = await verifyFact(tree.reader, { ...fact, citations }, tree.commit);
  if (isDue) throw new Error(`${question.item.id} is asked about twice.`);
  return verdict;
}

/** Stores the fact at its first commit, and gives its verdict at the later one under each policy. */
async function judge(reader, item, answerers) {
  const { fact: text, fromCommit, toCommit } = item;
  const cited = item.citations.map(({ path, lineStart: start, lineEnd: end }) =>
    cite({ reader, commit: fromCommit }, text, path, start && { start, end }),
  );
  const fact = { text, citations: await withFirstDoubt(reader, { text, citations: await Promise.all(cited) }) };
  const tree = { reader, commit: toCommit };
  const examination = await verifyFact(reader, fact, toCommit);
  const packet = examination.isDue && (await packetOf(tree, fact, examination, []));
  const verdicts = { "no check": "unanchored", Ibid: examination.verdict };
  for (const [name, answerer] of Object.entries(answerers))
    verdicts[name] = packet
      ? await afterAnswer({ item, tree, fact, examination, packet }, answerer)
      : examination.verdict;
  return { ...item, verdicts, packetLength: packet && packetText(packet).length };
}

function sharesOf(rows, policy) {
  const share = (among, counts) => {
    const all = rows.filter(among);
    const count = all.filter(counts).length;
    const percent = (100 * count) / Math.max(1, all.length);
    return { percent, text: `${percent.toFixed(1)}% (${count}/${all.length})` };
  };
  const isTrue = ({ label }) => label === "true";
  const isFalse = (row) => !isTrue(row);
  const isKeptBack = ({ verdicts }) => isWithheld(verdicts[policy], false);
  const isVerified = ({ verdicts }) => verdicts[policy] === "verified";
  return {
    "served but false": share((row) => !isKeptBack(row), isFalse),
    "verified but false": share(isVerified, isFalse),
    "true but withheld": share(isTrue, isKeptBack),
    "true and verified": share(isTrue, isVerified),
  };
}

function report(title, rows) {
  const sizes = rows.flatMap(({ packetLength }) => packetLength || []).sort((a, b) => a - b);
  const large = sizes[Math.floor(0.9 * sizes.length)];
  console.log(
    `${title}: ${sizes.length} of ${rows.length} facts are asked about. Packets have a median of ${median(sizes)} characters, and nine in ten at most ${large}.`,
  );
  const texts = (policy) =>
    Object.fromEntries(Object.entries(sharesOf(rows, policy)).map(([name, { text }]) => [name, text]));
  console.table(Object.fromEntries(Object.keys(rows[0].verdicts).map((policy) => [policy, texts(policy)])));
}

const LABELS = "with the labels as answers";

export async function staleness(folder, repos, withModel) {
  const model = withModel && (await configuredModel());
  const answerers = { [LABELS]: answerByLabel, ...(model && { [`with ${model.name}`]: answerByModel(model) }) };
  async function run(...place) {
    const rows = [];
    for (const [gitDir, cases] of readCases(...place, repos)) {
      const reader = new CloneReader(gitDir);
      for (const item of cases) {
        if (item.citations.some(({ path }) => isSensitivePath(path)))
          console.log(`${item.id} is left out: Ibid refuses its citation.`);
        else rows.push(await judge(reader, item, answerers));
      }
      reader.close();
    }
    return rows;
  }

  if (folder) {
    const all = await run(folder, "cases.jsonl");
    const blind = all.filter(({ sampled }) => sampled === "blind");
    report("Libraries, blind rows", blind);
    report("Libraries, all rows", all);
    const check = (title, rows, policy, measure, bound, holds) => {
      const { percent, text } = sharesOf(rows, policy)[measure];
      target(`${title}: ${measure}, ${bound}: ${text}`, holds(percent));
    };
    check("blind", blind, "Ibid", "served but false", "at most 4%", (percent) => percent <= 4);
    check("blind", blind, "Ibid", "verified but false", "at most 1.5%", (percent) => percent <= 1.5);
    check("blind", blind, "Ibid", "true but withheld", "at most 5%", (percent) => percent <= 5);
    check("blind", blind, "Ibid", "true and verified", "at least half", (percent) => percent >= 50);
    check("all", all, "Ibid", "served but false", "at most 12%", (percent) => percent <= 12);
    check("answered", blind, LABELS, "served but false", "under 1.5%", (percent) => percent < 1.5);
    check("answered", blind, LABELS, "true but withheld", "under 1%", (percent) => percent < 1);
  }
  const own = packagePath("test", "bench", "staleness");
  report("Applications used for tuning", await run(own, "tuning.jsonl"));
  report("Applications held out", await run(own, "held-out.jsonl"));
}
