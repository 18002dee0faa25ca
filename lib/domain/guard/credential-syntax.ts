// Finds secrets by their position in a URL, an HTTP header or a command line.

import type { SecretMatch, Threshold } from "./secret-match.ts";
import { fitsName } from "./secret-names.ts";
import { shapeOf } from "./secret-values.ts";

const isPassword = (value: string) => fitsName({ expects: "password", isSure: true }, value, shapeOf(value));
const isKey = (value: string) => fitsName({ expects: "key", isSure: true }, value, shapeOf(value));

export function findBySyntax(text: string, threshold: Threshold): SecretMatch[] {
  return [...inUrls(text, threshold), ...inHeaders(text, threshold), ...inCommands(text, threshold)];
}

function inUrls(text: string, threshold: Threshold): SecretMatch[] {
  const matches: SecretMatch[] = [];
  for (const { 0: found, index } of text.matchAll(/:\/\/[^\s/"`]+/g)) {
    const at = found.lastIndexOf("@");
    const host = found.slice(at + 1);
    // An image's tag and digest, as in alpine:3.19@sha256:…, only look like a password and a host.
    if (at < 0 || !/^[\w[$<{]/.test(host) || /^sha\d+:/.test(host)) continue;
    const colon = found.indexOf(":", 3);
    const hasUser = colon >= 0 && colon < at;
    const from = hasUser ? colon + 1 : 3;
    const value = found.slice(from, at);
    const isSecret = hasUser
      ? isUrlPassword(found.slice(3, colon), value, host, threshold)
      : value.length >= 20 && isKey(value);
    if (isSecret) matches.push({ kind: "a password in a URL", start: index + from, end: index + at });
  }
  return matches;
}

/** The position is unambiguous, so even a plain word counts, unless the host is local or on a container network. */
function isUrlPassword(user: string, password: string, host: string, threshold: Threshold): boolean {
  if (isPassword(password)) return true;
  if (/^(?:[$<{%[:]|[*x.…]*$|[A-Z_]+$)/.test(password)) return false;
  if (threshold === "possible") return true;
  const isLocal = /^(?:127\.0\.0\.1|host\.docker\.internal|[\w-]+)(?![\w-]|\.\w)/.test(host);
  const shape = shapeOf(password);
  return !isLocal && password !== user && shape !== "reference" && shape !== "public";
}

const authorization =
  /(?:authorization["']?[:=,][ \t]{0,4}["']?(?:\w{1,20} )?|\b(?:Bearer|Basic) {1,3})([^\s"'`]{8,})/gi;
const cookieHeader = /\bcookie["']?:[ \t]{0,4}["']?([^\n"']+)/gi;

function inHeaders(text: string, threshold: Threshold): SecretMatch[] {
  const matches: SecretMatch[] = [];
  for (const { 0: found, 1: word = "", index } of text.matchAll(authorization)) {
    const start = index + found.length - word.length;
    const value = /^[\w.~+/:-]*=*/.exec(word)?.[0].replace(/\.$/, "") ?? "";
    const isAnyValue = threshold === "possible" && (/^auth/i.test(found) || (word.length >= 24 && /\d/.test(value)));
    if (isAnyValue || isAuthorization(found, value))
      matches.push({ kind: "a credential in a header", start, end: start + (isAnyValue ? word : value).length });
  }
  for (const { 0: found, 1: cookies = "", index } of text.matchAll(cookieHeader)) {
    const start = index + found.length - cookies.length;
    if (threshold === "possible" && cookies.includes("="))
      matches.push({ kind: "a cookie", start, end: start + cookies.length });
    for (const { 1: value = "", index: equals } of cookies.matchAll(/=([\w.%+/-]{16,})/g)) {
      if (isKey(value))
        matches.push({ kind: "a cookie", start: start + equals + 1, end: start + equals + 1 + value.length });
    }
  }
  return matches;
}

function isAuthorization(header: string, value: string): boolean {
  if (!/basic /i.test(header.slice(0, 30))) return isKey(value);
  const [, user, password] =
    /^([!-9;-~]*):([ -~]+)$/.exec(Buffer.from(value.slice(0, 400), "base64").toString("latin1")) ?? [];
  if (password === undefined) return value.length >= 16 && isKey(value);
  return password !== user && !["reference", "public"].includes(shapeOf(password));
}

/** Programs that take a password without naming it, each with the pattern that precedes the password. */
const passwordOptions: [program: RegExp, option: RegExp][] = [
  [/\b(?:curl|https?ie|http(?= ))\b/g, / (?:-[uUa] ?|--(?:proxy-)?user[ =]|--auth )["']?[^\s:]{0,100}:/g],
  [/\b(?:mysql|mariadb|mongo|sshpass|(?:docker|podman|az|registry|oc|cf) login)/g, / -p ?["']?/g],
  [/\bredis-cli\b/g, / -a ["']?/g],
  [/\b(?:sqlcmd|bcp|ipmitool|mosquitto_[ps]ub|unzip|zip)\b/g, / -P ?["']?/g],
  [/\bldap[a-z]/g, / -w ["']?/g],
  [/\bhtpasswd -[a-zA-Z]{0,4}b/g, / [\w./-]{1,100} \w{1,40} ["']?/g],
  [/\bgh secret set\b/g, / (?:-b|--body)[ =]["']?/g],
  [/\bauth=\(|BasicAuth\(/g, /["'], ?["']/g],
];

/** The maximum distance from the program's name to its option. */
const COMMAND_CHARACTERS = 300;

function inCommands(text: string, threshold: Threshold): SecretMatch[] {
  const matches: SecretMatch[] = [];
  for (const [program, option] of passwordOptions) {
    const starts = [...text.matchAll(program)].map(({ index }) => index);
    let next = 0;
    let wordEnd = 0;
    for (const { 0: found, index } of starts.length > 0 ? text.matchAll(option) : []) {
      while ((starts[next] ?? index) < index) next++;
      const command = starts[next - 1];
      const start = index + found.length;
      if (command === undefined || index - command > COMMAND_CHARACTERS || start < wordEnd) continue;
      const pattern = /["']$/.test(found) ? /^[^\n"']*/ : /^[^\s`]*/;
      const word = pattern.exec(text.slice(start))?.[0] ?? "";
      wordEnd = start + word.length;
      if (word.length < 4 || word.startsWith("-") || /[^\\]\n/.test(text.slice(command, index))) continue;
      const value = word.replace(/["']?[.,;]?$/, "");
      if (threshold === "possible" || isPassword(value))
        matches.push({ kind: "a password in a command", start, end: start + value.length });
    }
  }
  return matches;
}
