import { z } from "zod";
import { isIbidError } from "../base/errors.ts";
import { orUndefined } from "../base/or-undefined.ts";
import { SECRET_MASK } from "../domain/citation.ts";
import { listOf, path } from "../domain/fields.ts";
import { guardMemory } from "../domain/guard/guard.ts";
import type { Judgement } from "../domain/judgement.ts";
import { limits } from "../domain/limits.ts";
import { storeRequest } from "../domain/requests.ts";
import type { Disclosure } from "./disclose.ts";
import { RefusedAnswer } from "./provider.ts";

const rule = z.object({
  durable: z.literal(true),
  fact: storeRequest.shape.fact,
  subject: storeRequest.shape.subject.unwrap().min(1),
  paths: listOf(path, limits.globs).nullish(),
  evidence: z.object({ path: z.string(), start: z.int(), end: z.int() }).nullish(),
  sameAs: z.int().nullish(),
  contradicts: z.int().nullish(),
});

const answer = z.discriminatedUnion("durable", [z.object({ durable: z.literal(false) }), rule]);

type Rule = z.output<typeof rule>;

export const refusal = (why: string) => new RefusedAnswer(`The model's answer was refused: it ${why}.`);

/** Any invalid part rejects the whole answer, since a model that made up one part may have made up the rest. */
export function readAnswer(text: string, shown: Disclosure, model: string): Judgement {
  const { data } = answer.safeParse(findJson(text));
  if (!data) throw refusal("is not the JSON that was asked for");
  if (!data.durable) return { model, durable: false };

  const wording = { fact: data.fact, subject: data.subject, paths: [...new Set(data.paths)] };
  checkWording(wording);
  checkGlobs(wording.paths, shown);
  const [sameAs, contradicts] = [data.sameAs, data.contradicts].map((number) => neighbourAt(number, shown));
  if (sameAs && sameAs === contradicts) throw refusal("both repeats and contradicts one fact");
  const range = rangeOf(data.evidence, shown);
  const relation = sameAs ? { sameAs } : contradicts && { contradicts };
  return { model, durable: true, ...wording, ...(range && { range }), ...relation };
}

/** Extracts the JSON from a response that may have a `<think>` block, a code fence or prose around it. */
export function findJson(text: string): unknown {
  const said = text.split(/<\/think(?:ing)?>/i).at(-1) ?? "";
  // Ignore JSON inside an unclosed `<think>` block.
  if (/^\s*<think(?:ing)?>/i.test(said)) return undefined;
  const fenced = /```(?:json)?([\s\S]*?)```/i.exec(said)?.[1] ?? "";
  const braced = said.slice(said.indexOf("{"), said.lastIndexOf("}") + 1);
  const values = [text, fenced, braced].map((candidate) => orUndefined(() => JSON.parse(candidate)));
  return values.find((value) => value !== undefined);
}

export function checkWording(wording: { fact: string; subject?: string; paths?: string[] }): void {
  const texts = Object.values(wording).flat();
  if (texts.some((text) => text.toLowerCase().includes(SECRET_MASK))) throw refusal("repeats the mask of a secret");
  try {
    guardMemory(wording);
  } catch (error) {
    throw isIbidError(error) ? refusal(`did not pass the guard (${error.code})`) : error;
  }
}

/** A glob may use wildcards, but each literal folder or file name in it must appear in the question. */
function checkGlobs(globs: string[], { comment, code, neighbours }: Disclosure): void {
  const shown = [comment, code?.path, ...(code?.lines ?? []), ...neighbours.map(({ text }) => text)].join("\n");
  const names = globs.flatMap((glob) => glob.replace(/^!/, "").split("/")).filter((name) => !/[*?{}]/.test(name));
  if (names.some((name) => name === ".." || !shown.includes(name))) throw refusal("names a path that it was not shown");
}

function neighbourAt(number: Rule["sameAs"], { neighbours }: Disclosure): string | undefined {
  if (number === null || number === undefined) return undefined;
  const neighbour = neighbours[number - 1];
  if (!neighbour) throw refusal("names a fact that it was not shown");
  return neighbour.id;
}

function rangeOf(evidence: Rule["evidence"], { code }: Disclosure) {
  if (!evidence) return undefined;
  const { path, start, end } = evidence;
  const wasShown =
    path === code?.path && code.firstLine <= start && start <= end && end < code.firstLine + code.lines.length;
  if (!wasShown) throw refusal("cites code that it was not shown");
  return { start, end };
}
