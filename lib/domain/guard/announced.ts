// Secrets that have no shape of their own, and are known by a word before them.

export interface Span {
  start: number;
  end: number;
}

const SURE = new Set(
  "password passwd passphrase pass pwd pw secret credential credentials apikey identified".split(" "),
);
/** These have innocent meanings too, as in a primary key or a parser's token. */
const UNSURE = new Set(
  "token key auth login signature sig seed sessionid dsn secrets passwords tokens keys".split(" "),
);
const QUALIFIED =
  /(?:api|access|private|signing|encryption|master|auth|refresh|bot|license|client|session) (?:key|token)/;
const hint = /pass|pw|secret|credential|identified|token|key|auth|login|sig|seed|sessionid|dsn/i;

/** How far after its word a secret is looked for. */
const REACH = 100;

const closing = String.raw`[\\"'\x60\]*]*`;
const value = String.raw`(?:\\?(["'\x60])(?<quoted>[^\n]+?)\\?\1|(?<bare>[^\s"'\x60<=][^\s<]*))`;
const operators = [
  String.raw`,?\s+["']?value["']?[ \t]*:`,
  String.raw`(?:[ \t]*:[ \t]*[\w.|?]+)?[ \t]*(?::=|=>|=(?!=))`,
  String.raw`[ \t]*:\**(?:[ \t]*[|>]?-?[ \t]*\r?\n)?`,
  String.raw`(?:,| is| was| to| by)?[ \t]+(?=["'\x60])|,(?=["'])`,
  String.raw`>(?=[^\s<]+<)`,
];
const assigned = new RegExp(`^${closing}(?:${operators.join("|")})[ \\t]*${value}`, "di");
const following = new RegExp(String.raw`^[ \t]+(?!-)${value}`, "d");
/** Where a space alone assigns: an option, a Dockerfile, a netrc file. */
const beforeSpaced = /(?:--|\b(?:ENV|ARG) |\blogin \S+\s+)$/;

/** A type, a keyword, a variable, a call, a path or a mask stands for a value, and is none. */
const standsForValue =
  /^(?:(?:string|str|bytes|text|bool|boolean|number|int|any|null|nil|none|undefined|true|false|required|optional|inherit|await|new)(?![\w!@#$%^&*-])|\$[({A-Z_]|\{\{|\.{0,2}\/\w+\/|~\/|[a-z_]+(?:\.[a-z_]+)*[([]|(?:process|os|env|self|this|req|config|settings)\.|\[masked\])/i;
const technical = /^(?:sha|base|utf|oauth|argon|pbkdf|aes|rsa|ed|hs|rs|v)-?\d[\w.-]{0,8}$|\.[a-z]{1,4}(?::\d+)*$/i;

function certaintyOf(name: string): "sure" | "unsure" | undefined {
  if (!hint.test(name)) return undefined;
  const parts = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((part) => part.toLowerCase());
  if (parts.some((part) => SURE.has(part) || /passw(?:or)?d$/.test(part)) || QUALIFIED.test(parts.join(" ")))
    return "sure";
  if (!parts.some((part) => UNSURE.has(part))) return undefined;
  return /^[A-Z\d_]+$/.test(name) && /_(?:KEY|TOKEN)(?:_|$)/.test(name) ? "sure" : "unsure";
}

function* announcements(text: string) {
  for (const { 0: name, index } of text.matchAll(/[A-Za-z][\w-]{1,79}/g)) {
    const certainty = certaintyOf(name);
    if (certainty) yield { isSure: certainty === "sure", start: index, end: index + name.length };
  }
}

export function speaksOfSecrets(text: string): boolean {
  return !announcements(text).next().done;
}

/** What is given to a name like "password", and anything of letters and digits soon after such a word. */
export function findAnnounced(text: string): Span[] {
  return [...announcements(text)].flatMap(({ isSure, start, end }) => {
    const [before, after] = [text.slice(Math.max(0, start - 60), start), text.slice(end, end + 20 * REACH)];
    const spans = [...assignedValue(before, after, isSure), ...nearbyValues(after, isSure)];
    return spans.map((span) => ({ start: end + span.start, end: end + span.end }));
  });
}

function assignedValue(before: string, after: string, isSure: boolean): Span[] {
  const isSpaced = beforeSpaced.test(before);
  const match = assigned.exec(after) ?? (isSpaced ? following.exec(after) : null);
  const [start, end] = match?.indices?.groups?.quoted ?? match?.indices?.groups?.bare ?? [0, 0];
  const given = after.slice(start, end);
  const isCertain = isSure || isSpaced || (/^["']?\s*[:=]/.test(after) && match?.groups?.quoted && given.length >= 8);
  if (!isCertain || given.length < 4 || standsForValue.test(given)) return [];
  // In YAML, a passphrase goes on to the end of its line.
  const isYaml = match?.groups?.bare && /(?:^|\n)[ \t-]*$/.test(before) && after.startsWith(":");
  return [{ start, end: isYaml ? start + after.slice(start).search(/\r?\n|$/) : end }];
}

function nearbyValues(after: string, isSure: boolean): Span[] {
  const nextLines = /^[^\n]*\n?[^\n]*/.exec(after)?.[0] ?? "";
  return [...nextLines.matchAll(/[^\s"'`<>=:,;()[\]{}|\\/]+/g)].flatMap(({ 0: run, index }) => {
    const word = run.replace(/[.?]+$/, "");
    const isMixed = /[a-z]/i.test(word) && /\d/.test(word) && !technical.test(word);
    const isLongEnough = word.length >= (isSure ? 6 : /\d{3}/.test(word) ? 8 : 12);
    return index < REACH && isMixed && isLongEnough ? { start: index, end: index + word.length } : [];
  });
}
