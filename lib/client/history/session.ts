import { DAY_MS } from "../../base/clock.ts";
import { sha256 } from "../../base/keyring.ts";
import { normalize } from "../../base/normalize.ts";
import { maskWidely } from "../../domain/guard/mask-widely.ts";
import { redact } from "../../domain/guard/redact.ts";

export interface Ref {
  type: string;
  value: string;
}

export interface Turn {
  /** ISO, in UTC. */
  time: string;
  prompt?: string;
  response?: string;
  files: { path: string; tool?: string }[];
  refs: Ref[];
}

export interface Checkpoint {
  time: string;
  title?: string;
  overview?: string;
  nextSteps?: string;
}

/** The common format of all sources. */
export interface Session {
  id: string;
  agent?: string;
  cwd?: string;
  repository?: string;
  branch?: string;
  summary?: string;
  /** The time of its last activity. */
  time: string;
  turns: Turn[];
  checkpoints: Checkpoint[];
}

const TEXT_CHARACTERS = 20_000;
/** Extra text that is masked before truncation. It is longer than any key, so that no half of one is kept. */
const MARGIN = 20_000;

/** Identifier fields. Only `likely` secrets are masked in them, since masking all that looks random would destroy them. */
const names = ["id", "cwd", "repository", "branch", "path", "value"];

function masked(text: string, mask: (text: string) => string): string {
  const whole = mask(text.slice(0, TEXT_CHARACTERS + MARGIN));
  const isCut = text.length > TEXT_CHARACTERS + MARGIN || whole.length > TEXT_CHARACTERS;
  // Masking applies NFKC, so keep the original if nothing was masked.
  if (!isCut) return whole === normalize(text, "NFKC") ? text : whole;
  // Masks shorten the text, which could expose the partial secret at the first cut.
  const end = Math.min(TEXT_CHARACTERS, whole.length - (text.length > TEXT_CHARACTERS + MARGIN ? 500 : 0));
  return `${whole.slice(0, Math.max(0, end)).toWellFormed()} [cut]`;
}

/** Masks every string at any depth, so that no field can be missed. */
export function maskSession(session: Session): Session {
  const copy: Session = JSON.parse(JSON.stringify(session), (key, value) =>
    typeof value === "string" && key !== "time" ? masked(value, names.includes(key) ? redact : maskWidely) : value,
  );
  // Masking could give two sessions the same id, so hash it instead.
  const id = copy.id === session.id ? copy.id : sha256(session.id).slice(0, 32);
  return { ...copy, id };
}

/** Undefined unless it is a time between 1970 and tomorrow. SQLite's format has no zone and means UTC. */
export function timeOf(value: unknown): string | undefined {
  const written = typeof value === "string" ? value.replace(/^([\d-]{10})[ T]([\d:.]+)$/, "$1T$2Z") : value;
  const time = typeof written === "string" || typeof written === "number" ? new Date(written).getTime() : Number.NaN;
  return time > 0 && time < Date.now() + DAY_MS ? new Date(time).toISOString() : undefined;
}

export const textOf = (value: unknown) => (typeof value === "string" && value.trim() ? value : undefined);

const refPatterns = {
  commit:
    /^\[[^\]\s]+(?: \(root-commit\))? ([\da-f]{7,40})\] |https:\/\/[^\s/]+\/[\w.-]+\/[\w.-]+\/commit\/([\da-f]{7,40})\b|\b[Cc]ommit(?:ted)?(?: as| in)? `?((?=[a-f]*\d)[\da-f]{7,40})\b/gm,
  pr: /https:\/\/[^\s/]+\/[\w.-]+\/[\w.-]+\/pull\/(\d+)\b|\b(?:PR|pull request) #?(\d+)\b/gi,
  issue: /https:\/\/[^\s/]+\/[\w.-]+\/[\w.-]+\/issues\/(\d+)\b|\b(?:issue #?|(?:close|fixe|resolve)[sd] #)(\d+)\b/gi,
};

/** Finds commits in git's output, and pull requests and issues by link or number. */
export function refsIn(text = ""): Ref[] {
  return Object.entries(refPatterns).flatMap(([type, pattern]) =>
    [...text.slice(0, TEXT_CHARACTERS).matchAll(pattern)].map(([, a, b, c]) => ({ type, value: `${a ?? b ?? c}` })),
  );
}

/** The file that a tool call worked on. Agents name that argument differently. */
export function filesOf(tool: unknown, input: unknown): Turn["files"] {
  const fields: Record<string, unknown> = { ...(input as object) };
  const isFileTool = /edit|write|create|replace|read|view|patch/i.test(`${tool}`) && !/^mcp_|memor/.test(`${tool}`);
  const path = textOf(fields.file_path ?? fields.filePath ?? fields.notebook_path ?? fields.path);
  return isFileTool && path ? [{ path, tool: textOf(tool) }] : [];
}
