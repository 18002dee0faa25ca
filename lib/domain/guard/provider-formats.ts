// Finds secrets by their provider's token format.

import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { isRandom } from "./randomness.ts";
import type { SecretMatch } from "./secret-match.ts";
import { isPlaceholder } from "./secret-values.ts";

/**
 * Formats that secretlint's preset lacks, or knows at one exact length only. Each ends in a run with nothing required
 * after it, so a match never backtracks.
 */
const ownFormats: [kind: string, pattern: RegExp][] = [
  ["an Ibid token", /ibid_[A-Za-z\d]{32,}/g],
  ["a GitHub token", /gh[pousr]_[A-Za-z\d]{36,}|github_pat_\w{50,}|ghs_\d{1,20}_[\w.-]{22,}/g],
  ["an AWS access key", /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g],
  ["a Google credential", /\b(?:AIza[\w-]{35,}|(?:GOCSPX-|ya29\.|1\/\/0)[\w-]{24,})/g],
  ["a Stripe key", /\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{20,}/g],
  ["an Azure client secret", /\b[\w~.]{3}\dQ~[\w~.-]{31,}/g],
  ["a Terraform token", /\.atlasv1\.[\w-]{40,}/g],
  ["a Telegram bot token", /\d{8}:AA[\w-]{32,}/g],
  [
    "a webhook's secret address",
    /(?:discord(?:app)?\.com\/api\/webhooks|office\.com\/webhookb2|hooks\.slack\.com\/(?:workflows|triggers))\/[\w@/-]{40,}/g,
  ],
  [
    "a provider's token",
    /\b(?:sk-|gl(?:pat|dt|rt|ptt|cbt|oas)-|pypi-|hf_|dckr_[op]at_|SG\.|hv[sbr]\.|dp\.(?:pt|st|sa)\.|tskey-|xapp-|xox[a-z][.-]|sq0(?:atp|csp)-|PMAK-|NRAK-|ATATT|ATBB|AGE-SECRET-KEY-|pscale_|sntry[su]_|lsv2_|pat-(?:na|eu)\d-|r8_|rnd_|sbp_|sb_secret_|cfut_|key-(?=[\da-f]{32}))[\w.=-]{20,}/g,
  ],
];

export function findByFormat(text: string): SecretMatch[] {
  const tokens = [...ownTokens(text), ...secretlintTokens(text)];
  return [
    ...tokens.filter(({ start, end }) => !isPlaceholder(text.slice(start, end))),
    ...unlistedTokens(text),
    ...privateKeys(text),
  ];
}

function ownTokens(text: string): SecretMatch[] {
  return ownFormats.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].map(({ 0: token, index }) => ({
      kind,
      start: index,
      end: index + token.length - Number(token.endsWith(".")),
    })),
  );
}

// Skipped: the rule that lets a comment disable the others, rules that need a file name, and rules that our own
// patterns cover with more exact ranges and no backtracking.
const skippedRules = /(?:filter-comments|gcp|aws|basicauth|database-connection-string|privatekey|sendgrid|gitlab)$/;
const secretlintRules = rules.filter((rule) => !skippedRules.test(rule.meta.id));

type RuleContext = Parameters<(typeof rules)[number]["create"]>[0];
type RuleSource = Parameters<NonNullable<ReturnType<(typeof rules)[number]["create"]>["file"]>>[0];

const longRun = /(?<![\w+/=.:-])[\w+/=.:-]{24,}/g;

/** Passes secretlint only the runs that could be a token, which in most texts is almost nothing. */
function secretlintTokens(text: string): SecretMatch[] {
  const runs = [...text.matchAll(longRun)].filter(([run]) => /[A-Za-z\d]{12}/.test(run) && !isDenselySeparated(run));
  if (runs.length === 0) return [];
  const source = { content: runs.map(([run]) => run).join("\n"), ext: "" } as RuleSource;
  const matches: SecretMatch[] = [];
  for (const rule of secretlintRules) {
    const kind = `a credential (${rule.meta.id.replace("@secretlint/secretlint-rule-", "")})`;
    const report = ({ range: [start, end] }: { range: [number, number] }) => matches.push({ kind, start, end });
    // The rules are called directly: secretlint's runner keeps a profile of every call for the life of the process.
    void rule.create({ createTranslator: () => () => undefined, report } as unknown as RuleContext, {}).file?.(source);
  }
  return placedInText(matches, runs);
}

/** A repeated prefix, as in `figd_figd_…`, makes a rule backtrack at each one. No real long token looks like that. */
function isDenselySeparated(run: string): boolean {
  return run.length > 200 && run.split(/[_-]/).length > run.length / 12;
}

/** Turns positions in the joined runs into positions in the text. */
function placedInText(matches: SecretMatch[], runs: RegExpExecArray[]): SecretMatch[] {
  let next = 0;
  let runEnd = -1;
  let shift = 0;
  return matches
    .sort((a, b) => a.start - b.start)
    .map(({ kind, start, end }) => {
      for (let run = runs[next]; run && runEnd < start; run = runs[++next]) {
        shift = run.index - (runEnd + 1);
        runEnd += 1 + run[0].length;
      }
      return { kind, start: start + shift, end: end + shift };
    });
}

const jsonWebToken = /^eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}/;
/** The convention that most providers follow: a short prefix, then more random characters than an object's id has. */
const prefixedToken =
  /^[a-z][a-z\d]{1,9}(?:[_-][a-z\d]{1,8}){0,2}[_-]([A-Za-z\d]{32,}|[A-Za-z\d]{6,24}_[A-Za-z\d]{24,})/;
const publicPrefix = /^(?:pk|pub|phc|cs|nonce|sha\d+|md5)[_-]/;

function unlistedTokens(text: string): SecretMatch[] {
  const matches: SecretMatch[] = [];
  for (const { 0: run, index } of text.matchAll(/(?<![\w-])(?:eyJ[\w-]{8,}(?:\.[\w-]+){0,2}|[\w-]{35,})/g)) {
    const [token] = jsonWebToken.exec(run) ?? [];
    if (token) matches.push({ kind: "a JSON Web Token", start: index, end: index + token.length });
    const body = prefixedToken.exec(run)?.[1];
    if (!body || !isRandom(body) || publicPrefix.test(run) || /[/+#]/.test(text.charAt(index - 1))) continue;
    // A hexadecimal body is as often a hash or an id, so it needs a more specific prefix.
    const isToken =
      /[g-zG-Z]/.test(body) || /^[a-z]+_(?:v\d|pat|sk|api|key|live)_|^(?:xkeysib|pul|rubygems|shp[a-z]+)[_-]/.test(run);
    if (isToken && !isPlaceholder(body))
      matches.push({ kind: "a provider's token", start: index, end: index + run.length });
  }
  return matches;
}

const keyHeader = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const LONGEST_KEY = 16_000;

/** From the header to the footer, or as far as the key goes if it was cut. A header by itself is no secret. */
function privateKeys(text: string): SecretMatch[] {
  const matches: SecretMatch[] = [];
  let footer = 0;
  let end = 0;
  for (const { 0: header, index: start } of text.matchAll(keyHeader)) {
    const bodyStart = start + header.length;
    if (start < end || !holdsKey(text.slice(bodyStart, Math.min(bodyStart + 260, nextDashes(text, bodyStart)))))
      continue;
    if (footer >= 0 && footer < bodyStart) footer = text.indexOf("-----END ", bodyStart);
    const isClosed = footer >= 0 && footer - bodyStart <= LONGEST_KEY;
    const from = isClosed ? footer : bodyStart;
    const [last = ""] = (isClosed ? /^-----END [A-Z ]*-{0,5}/ : /^[\w+/=\s\\]*/).exec(text.slice(from)) ?? [];
    end = from + last.length;
    matches.push({ kind: "a private key", start, end });
  }
  return matches;
}

function nextDashes(text: string, from: number): number {
  const index = text.indexOf("-----", from);
  return index < 0 ? text.length : index;
}

function holdsKey(body: string): boolean {
  return (
    body.match(/[A-Za-z\d+/]{20,}/g)?.some((run) => run.length >= 48 || /^MI|^b3Bl/.test(run) || isRandom(run)) ?? false
  );
}
