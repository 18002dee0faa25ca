import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { SECRET_MASK } from "../citation.ts";

export interface SecretMatch {
  kind: string;
  start: number;
  end: number;
}

/** What secretlint's preset lacks. Where a pattern has the group `secret`, only that part is secret. */
const ownPatterns: [kind: string, pattern: RegExp][] = [
  ["an Ibid token", /ibid_[A-Za-z0-9]{32,}/dg],
  ["a GitHub token", /gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,}|ghs_\d+_[\w-]+\.[\w.-]{20,}/dg],
  ["a GitLab token", /\bglpat-[\w-]{20,}/dg],
  ["an AWS access key", /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/dg],
  ["a Google API key", /\bAIza[\w-]{35}/dg],
  ["a Stripe key", /\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{20,}/dg],
  ["a Hugging Face token", /\bhf_[A-Za-z0-9]{30,}/dg],
  ["a model provider's key", /(?<![\w-])sk-(?=[\w-]{0,200}[A-Za-z0-9]{20})[\w-]{32,}/dg],
  ["a JSON Web Token", /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}/dg],
  [
    "a private key",
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?=[\s\S]{0,200}?[A-Za-z0-9+/]{20})(?:[\s\S]{0,16000}?-----END [A-Z ]{0,40}-----|[\w+/=\s\\]+)/dg,
  ],
  ["a password in a URL", /\b[a-z][a-z0-9+]{1,20}:\/\/[^\s:/@]{0,200}:(?<secret>[^\s/@]{1,500})@[\w[]/dgi],
  ["a bearer token", /\bBearer\s{1,3}(?<secret>(?=[\w.~+/-]{0,60}\d)[\w.~+/-]{24,}=*)/dg],
  [
    "a password or key",
    /(?:secret|token|passw(?:or)?d|api[_-]?key|access[_-]?key)(?:[_-]?key)?["']?\s{0,3}[:=]\s{0,3}["'`]?(?<secret>(?=(?:[\w+/=-]{0,40}?\d){3})(?=[\w+/=-]{0,40}[a-z])[\w+/=-]{16,})(?![\w(]|\.\w)/dgi,
  ],
  ["a password", /passw(?:or)?d["']?\s{0,3}[:=]\s{0,3}["'](?<secret>(?=[^\s"']{0,60}\d)[^\s"']{8,200})["']/dgi],
];

const placeholder = /^(?:[$<{%[].*|[*x.…]+|pass(?:word)?|pwd|secret|token|[A-Z]{1,12}|[A-Z]+(?:_[A-Z0-9]+)+)$/;
/** The well-known account of a database on a developer's own machine, as in postgres://postgres:postgres@localhost. */
const localDefault = /^[a-z+]+:\/\/([a-z]+):\1@(?:localhost|127\.0\.0\.1)\b/;

// Left out: the rule that lets a comment switch the others off, and two that `ownPatterns` covers more exactly.
const skippedRules = /filter-comments|basicauth|database-connection-string/;
const secretlintRules = rules.filter((rule) => !skippedRules.test(rule.meta.id));

type RuleContext = Parameters<(typeof rules)[number]["create"]>[0];
type RuleSource = Parameters<NonNullable<ReturnType<(typeof rules)[number]["create"]>["file"]>>[0];

export function findSecrets(text: string): SecretMatch[] {
  const matches: SecretMatch[] = [];
  for (const [kind, pattern] of ownPatterns) {
    for (const match of text.matchAll(pattern)) {
      const [start, end] = match.indices?.groups?.secret ?? [match.index, match.index + match[0].length];
      const value = text.slice(start, end);
      if (!placeholder.test(value) && !localDefault.test(text.slice(match.index, match.index + 100)))
        matches.push({ kind, start, end });
    }
  }
  // The rules are called directly: secretlint's runner keeps a profile of every call for the life of the process.
  for (const rule of secretlintRules) {
    const kind = `a credential (${rule.meta.id.replace("@secretlint/secretlint-rule-", "")})`;
    const context = {
      createTranslator: () => () => undefined,
      report: ({ range: [start, end] }: { range: [number, number] }) => matches.push({ kind, start, end }),
    };
    void rule.create(context as unknown as RuleContext, {}).file?.({ content: text, ext: "" } as RuleSource);
  }
  return matches.sort((a, b) => a.start - b.start);
}

/** Keeps every line where it was. */
export function maskSecrets(lines: readonly string[]): string[] {
  const text = lines.join("\n");
  let masked = "";
  let position = 0;
  for (const { start, end } of findSecrets(text)) {
    if (end <= position) continue;
    const from = Math.max(start, position);
    masked += text.slice(position, from) + text.slice(from, end).replace(/[^\n]+/g, SECRET_MASK);
    position = end;
  }
  return position === 0 ? [...lines] : (masked + text.slice(position)).split("\n");
}
