import { IbidError, isIbidError } from "../base/errors.ts";
import { excerptOf } from "../citations/anchor.ts";
import { parseCitations, type WrittenCitation } from "../citations/parse.ts";
import type { TextFile } from "../citations/reader.ts";
import { resolveCitation } from "../citations/resolve.ts";
import { termsOfFact } from "../citations/terms.ts";
import type { Anchor, LineRange } from "../domain/citation.ts";
import { matchesSensitiveGlob } from "../domain/guard/sensitive-globs.ts";
import { checkCitationCount } from "../domain/limits.ts";
import type { CitationObject, CitationsInput } from "../domain/requests.ts";
import { type Place, pathInTree } from "./place.ts";
import { ON_DISK, type WorkingTree } from "./working-tree.ts";

export interface Citing {
  place: Place;
  tree: WorkingTree;
  fact: string;
  /** The commit at which the server will resolve citations; null if it is unknown. */
  pushed: string | null;
  /** The organization's sensitive globs. Lazy, so that a store that cites no file skips the request. */
  sensitivePaths(): Promise<string[]>;
}

export interface Cited {
  sent: string | CitationObject;
  /** The location in the working tree, if the code is there. */
  here?: { path: string; range: LineRange | null };
}

/** The client does not know the GitHub URL, so this value makes no link parse as a permalink. */
const NO_REPOSITORY_URL = "none:";
/** How many lines are sent as a sample of a file that is not pushed yet. */
const SAMPLE_LINES = 20;

/** Converts citations to ones that the server can anchor: by line range if the code is pushed, else by snippet. */
export async function citeFromTree(citing: Citing, input: CitationsInput | undefined): Promise<Cited[]> {
  const parsed = [input ?? []].flat().flatMap((entry) => {
    if (typeof entry === "string" || entry.type !== "kept") return parseCitations(entry, NO_REPOSITORY_URL);
    throw new IbidError("invalid_request", "Only an edit can keep a citation. Write it out.");
  });
  checkCitationCount(parsed.length);
  return Promise.all(
    parsed.map((citation) =>
      citation.type === "file"
        ? citeCode(citing, citation)
        : { sent: /https?:\/\/\S{1,300}\/(?:blob|tree)\//.test(citation.text) ? citation.text : citation },
    ),
  );
}

async function citeCode(citing: Citing, written: WrittenCitation): Promise<Cited> {
  const path = await resolveCitedPath(citing, written.path);
  const resolved = await resolveOnDisk(citing, { ...written, path });
  if (resolved.type === "text") return { sent: resolved };
  const anchor = resolved.anchors[0] as Anchor;
  if (anchor.kind === "folder") await guardFolder(citing, anchor.path);
  const common = { type: "file", path: anchor.path, note: resolved.note } as const;
  // The caller gave a snippet that is not in the working tree either.
  if (anchor.commit === null) return { sent: { ...common, ...asSnippet(anchor) } };

  const there = await findInPushedCommit(citing, anchor);
  if (there && anchor.range) return { sent: { ...common, ...linesOf(there.range as LineRange) }, here: anchor };
  const unpushedTerms = termsOf(anchor).filter((term) => !there || !termsOf(there).includes(term));
  if (there && unpushedTerms.length === 0) return { sent: common, here: anchor };
  if (anchor.range) return { sent: { ...common, ...asSnippet(anchor) }, here: anchor };
  const sample = await sampleOf(citing, anchor.path, unpushedTerms);
  if (sample) {
    const { path: sampled, excerpt } = sample;
    const sent = { ...common, path: sampled, snippet: excerpt?.lines.join("\n"), wholeFile: true };
    return { sent, here: { path: sampled, range: null } };
  }
  // There is no text to sample, but the server may have the file anyway.
  return { sent: common, here: anchor };
}

/** Resolves a path against the current folder if it exists there, and otherwise leaves it for the server to resolve. */
async function resolveCitedPath({ place, tree }: Citing, written: string): Promise<string> {
  const path = pathInTree(place, written);
  const isExplicit = /^(?:[A-Za-z]:|\.\.)?[/\\]/.test(written);
  return path && (isExplicit || (await tree.entry(ON_DISK, path))) ? path : written;
}

async function guardFolder(citing: Citing, folder: string): Promise<void> {
  const globs = await citing.sensitivePaths();
  const sensitive = citing.tree.changedIn(folder).find((path) => matchesSensitiveGlob(path, globs, "file"));
  if (!sensitive) return;
  throw new IbidError(
    "sensitive_path",
    `The folder ${folder} has a change to a file that the organization has marked as sensitive. Cite one of its other files.`,
  );
}

async function resolveOnDisk(citing: Citing, citation: WrittenCitation) {
  const { tree, fact } = citing;
  const sensitivePaths = await citing.sensitivePaths();
  try {
    return await resolveCitation({ reader: tree, fact, commit: ON_DISK, refName: "HERE", sensitivePaths }, citation);
  } catch (error) {
    if (!isIbidError(error, "citation_not_found")) throw error;
    // Replace the server's advice to push first, which does not apply to the working tree.
    const finding = error.message.replace(/ at HERE: (.{0,1000}?\.) .*/s, " in the working tree: $1");
    throw new IbidError("citation_not_found", `${finding} Correct it. Files that git ignores cannot be cited.`);
  }
}

/** Finds the same lines, file or folder in the pushed commit. Lines are compared locally, before secrets are masked. */
async function findInPushedCommit({ tree, fact, pushed }: Citing, anchor: Anchor): Promise<Anchor | null> {
  const { path, range, objectId } = anchor;
  const entry = pushed && (await tree.entry(pushed, path));
  if (!entry) return null;
  if (entry.id === objectId) return anchor;
  const file = range && ((await tree.text(objectId as string)) as TextFile);
  const snippet = file?.lines.slice((range?.start ?? 1) - 1, range?.end).join("\n");
  const at = { reader: tree, fact, commit: pushed, refName: "the last push" };
  const found = await resolveCitation(at, {
    type: "file",
    path,
    range: range ?? undefined,
    snippet,
    context: contextOf(anchor),
  });
  return found.type === "file" && found.anchors[0]?.commit ? found.anchors[0] : null;
}

type Sample = Pick<Anchor, "path" | "range" | "excerpt">;

/** A few lines of a file, or of a folder's first text file that is not sensitive, starting at the first match of a term. */
async function sampleOf(citing: Citing, path: string, terms: string[]): Promise<Sample | null> {
  const entry = await citing.tree.entry(ON_DISK, path);
  if (entry?.kind === "folder") {
    const names = await citing.tree.names(entry.id);
    for (const name of [...names.filter((name) => holdsAny(name, terms)), ...names]) {
      const sample = await sampleOf(citing, `${path}/${name}`, terms);
      if (sample) return sample;
    }
  }
  if (matchesSensitiveGlob(path, await citing.sensitivePaths(), "file")) return null;
  const file = entry?.kind === "file" ? await citing.tree.text(entry.id) : "binary";
  if (typeof file === "string") return null;
  const telling = file.lines.findIndex((line) => holdsAny(line, terms));
  const start = 1 + (telling >= 0 ? telling : file.lines.findIndex((line) => line.trim() !== ""));
  if (start === 0) return null;
  const range = { start, end: Math.min(start + SAMPLE_LINES - 1, file.lines.length) };
  return { path, range, excerpt: excerptOf(file, range) };
}

function holdsAny(text: string, terms: string[]): boolean {
  const held = termsOfFact(text);
  return terms.some((term) => held.has(term));
}

function termsOf({ codeTerms, proseTerms }: Anchor): string[] {
  return [...codeTerms, ...proseTerms];
}

function linesOf({ start, end }: LineRange) {
  return { lineStart: start, lineEnd: end };
}

/** An excerpt is masked together with its context, which catches even lines from the middle of a private key. */
function asSnippet({ range, excerpt }: Sample) {
  return { ...linesOf(range as LineRange), snippet: excerpt?.lines.join("\n"), context: contextOf({ excerpt }) };
}

function contextOf({ excerpt }: Pick<Anchor, "excerpt">) {
  return excerpt ? { before: excerpt.before, after: excerpt.after } : undefined;
}
