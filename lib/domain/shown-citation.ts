import type { Anchor, ClaimedName, CodeCitation, Placement, Verdict, Verification } from "./citation.ts";
import { isSensitiveFile } from "./guard/sensitive-files.ts";
import type { FileCitationView, MemoryView } from "./memory.ts";

// A file can become sensitive after it was cited, and cited code can move into one. Ibid goes on verifying such a
// citation, but shows none of that file's code, and no path other than the one that was cited.

export function placeToShow(
  citation: CodeCitation,
  { path, range, status, landed }: Placement,
  sensitiveGlobs: string[],
): Omit<FileCitationView, "type"> {
  if (!isSensitiveFile(path, sensitiveGlobs))
    return { path, lineStart: range?.start, lineEnd: range?.end, status, landed };
  const cited = anchorsToShow(citation, sensitiveGlobs).at(-1) as Anchor;
  return { path: cited.path, lineStart: undefined, lineEnd: undefined, status, landed, sensitive: true };
}

/** Never empty, since the first anchor's path is the one that was cited. `now` is where the code has moved to. */
export function anchorsToShow({ anchors }: CodeCitation, sensitiveGlobs: string[], now?: Placement | null): Anchor[] {
  const isSensitive = ({ path }: { path: string }) => isSensitiveFile(path, sensitiveGlobs);
  // The name is the fact's own word. A client finds its place for itself.
  const unplaced = ({ name, kind }: ClaimedName): ClaimedName =>
    kind === "path" ? { name, kind, path: name } : { name, kind: "word", path: "" };
  const shown = (names: ClaimedName[]) => names.map((name) => (isSensitive(name) ? unplaced(name) : name));
  const withoutNames = ({ claims, absent, ...anchor }: Anchor): Anchor => ({
    ...anchor,
    ...(claims && { claims: { ...claims, names: shown(claims.names) } }),
    ...(absent && { absent: shown(absent) }),
  });
  if (!anchors.some(isSensitive) && !(now && isSensitive(now))) return anchors.map(withoutNames);
  return anchors
    .filter((anchor) => anchor.path === anchors[0]?.path || !isSensitive(anchor))
    .map((anchor) => ({ ...withoutNames(anchor), excerpt: null }));
}

const generalReasons: Record<Verdict, string | undefined> = {
  verified: undefined,
  edited: "the cited code has changed",
  stale: "the code no longer supports it",
  pending: "the cited code has not reached this commit",
  unanchored: "it cites no code",
  unknown: "the code could not be read",
};

/** A view's fields for a verdict. A stored one has no particular reason, and one about a sensitive file shows none. */
export function verdictToShow(
  { verdict, reason, isDue }: Omit<Verification, "placements">,
  sensitiveGlobs: string[] = [],
): Pick<MemoryView, "verification" | "verificationReason" | "recheckDue"> {
  const isShown = reason && !reason.paths.some((path) => isSensitiveFile(path, sensitiveGlobs));
  const verificationReason = isShown ? reason.text : generalReasons[verdict];
  return { verification: verdict, verificationReason, recheckDue: isDue || undefined };
}
