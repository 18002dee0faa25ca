import { isDeepStrictEqual } from "node:util";
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode, stripComments } from "jsonc-parser";
import { type SettingsFile, UnusableFile } from "./settings-files.ts";

// These edits touch only their own text. jsonc-parser's `modify` would reformat neighbouring lines and move their comments.

type Container = "object" | "array";

function refuse({ path, text }: SettingsFile, offset: number, problem: string): never {
  throw new UnusableFile(path, text.slice(0, offset).split("\n").length, problem);
}

/** Undefined if the file holds nothing but comments. */
function parse(file: SettingsFile): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(file.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root;
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  return refuse(file, first.offset, `is not valid JSON (${cause.toLowerCase()})`);
}

/** Follows the keys as far as they exist. For a duplicate key the last one wins, as it does in the agents. */
function descend(file: SettingsFile, keys: string[], type: Container): { node?: Node; missing: string[] } {
  let node = parse(file);
  for (let depth = 0; node; depth++) {
    const expected = depth === keys.length ? type : "object";
    if (node.type !== expected)
      refuse(file, node.offset, `${depth > 0 ? `"${keys[depth - 1]}"` : "the top level"} must be an ${expected}`);
    const property =
      depth < keys.length && node.children?.findLast(({ children }) => children?.[0]?.value === keys[depth]);
    if (!property) return { node, missing: keys.slice(depth) };
    node = property.children?.[1];
  }
  return { missing: keys };
}

export function readObject(file: SettingsFile, keys: string[]): Record<string, unknown> {
  const { node, missing } = descend(file, keys, "object");
  return node && missing.length === 0 ? plainValue(node) : {};
}

export function readArray(file: SettingsFile, keys: string[]): unknown[] {
  const { node, missing } = descend(file, keys, "array");
  return node && missing.length === 0 ? plainValue(node) : [];
}

/** jsonc-parser's objects have a null prototype, which `isDeepStrictEqual` would treat as a difference. */
const plainValue = (node: Node) => structuredClone(getNodeValue(node));

/** Adds a member to the object or array at `keys`. `addition` is a container of that type with the one new member. */
export function addTo(file: SettingsFile, keys: string[], addition: object): void {
  const { node, missing } = descend(file, keys, Array.isArray(addition) ? "array" : "object");
  const nested = missing.reduceRight((inner, key) => ({ [key]: inner }), addition);
  if (node) file.text = withMember(file, node, nested);
  else {
    const gap = /[^\n]$/.test(file.text) ? "\n" : "";
    file.text += `${gap}${JSON.stringify(nested, null, 2)}\n`.replaceAll("\n", file.eol);
  }
}

/** Replaces the member of the object or array at `keys` that equals `former`, and says whether there was one. */
export function replaceIn(file: SettingsFile, keys: string[], type: Container, former: object, value: object): boolean {
  const { node, missing } = descend(file, keys, type);
  const members = (missing.length === 0 && node?.children) || [];
  const old = members
    .map((member) => (member.type === "property" ? member.children?.[1] : member))
    .find((member) => member && isDeepStrictEqual(plainValue(member), former));
  if (!old) return false;
  const { text, eol } = file;
  const end = old.offset + old.length;
  const written = text.slice(old.offset, end).includes("\n")
    ? JSON.stringify(value, null, stepOf(text)).replaceAll("\n", eol + indentAt(text, old.offset))
    : JSON.stringify(value);
  file.text = text.slice(0, old.offset) + written + text.slice(end);
  return true;
}

const stepOf = (text: string) => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
const indentAt = (text: string, offset: number) =>
  /^[ \t]*/.exec(text.slice(text.slice(0, offset).lastIndexOf("\n") + 1))?.[0] ?? "";

function withMember({ text, eol }: SettingsFile, container: Node, addition: object): string {
  const lineStart = (offset: number) => text.slice(0, offset).lastIndexOf("\n") + 1;
  const close = container.offset + container.length - 1;
  const closesOnOwnLine = text.slice(lineStart(close), close).trim() === "";
  const last = container.children?.at(-1);
  const end = last ? last.offset + last.length : container.offset + 1;
  if (last && !closesOnOwnLine)
    return `${text.slice(0, end)}, ${JSON.stringify(addition).slice(1, -1)}${text.slice(end)}`;

  const step = stepOf(text);
  const outer = indentAt(text, container.offset);
  const indent = last && lineStart(last.offset) > container.offset ? indentAt(text, last.offset) : outer + step;
  const member = JSON.stringify(addition, null, "\t")
    .split("\n")
    .slice(1, -1)
    .map((line) => line.replace(/^\t+/, (tabs) => indent + step.repeat(tabs.length - 1)))
    .join(eol);
  if (!closesOnOwnLine) return text.slice(0, close) + eol + member + eol + outer + text.slice(close);
  const hasTrailingComma = stripComments(text.slice(end, close)).includes(",");
  const [before, after] = hasTrailingComma ? ["", ","] : [last ? "," : "", ""];
  const at = lineStart(close);
  return text.slice(0, end) + before + text.slice(end, at) + member + after + eol + text.slice(at);
}
