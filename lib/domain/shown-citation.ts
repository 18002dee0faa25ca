import type { Anchor, CodeCitation, Placement } from "./citation.ts";
import { isSensitiveFile } from "./guard/sensitive-files.ts";
import type { FileCitationView } from "./memory.ts";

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
  if (!anchors.some(isSensitive) && !(now && isSensitive(now))) return anchors;
  return anchors
    .filter((anchor) => anchor.path === anchors[0]?.path || !isSensitive(anchor))
    .map((anchor) => ({ ...anchor, excerpt: null }));
}
