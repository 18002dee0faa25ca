import { inTurn } from "../../base/work.ts";
import { holdsName } from "../../citations/names.ts";
import type { HistoryReader } from "../../citations/reader.ts";
import { proseSourceOf } from "../sources.ts";

type Version = { commit: string; path: string };

const MAX_EDITS = 6;
const MAX_OTHER_FILES = 30;

/**
 * The commits that wrote a line which has a name, newest first. Rewrapping or moving the line makes blame give a later
 * commit, so it goes on while the version before has the name too.
 */
export async function* commitsThatWrote(reader: HistoryReader, latest: Version, name: string, text: string) {
  async function lineIn(version: Version | undefined) {
    const entry = version && (await reader.entry(version.commit, version.path));
    const file = entry?.kind === "file" ? await reader.text(entry.id) : "binary";
    if (!version || typeof file === "string") return undefined;
    const same = file.lines.indexOf(text);
    const index = same >= 0 ? same : await inTurn(() => file.lines.findIndex((line) => holdsName(line, name)));
    return index < 0 ? undefined : { ...version, index };
  }

  /** `git blame -C` would find these too, but it reads every file that the commit changed. */
  async function lineMovedBy(commit: string) {
    const parent = await reader.parentOf(commit);
    if (!parent) return undefined;
    const changes = await reader.changes(parent, commit);
    const others = await inTurn(() => changes.filter(({ path, before }) => before && proseSourceOf(path)));
    for (const { path } of others.slice(0, MAX_OTHER_FILES)) {
      const line = await lineIn({ commit: parent, path });
      if (line) return line;
    }
    return undefined;
  }

  let line = await lineIn(latest);
  for (let edits = 0; line && edits < MAX_EDITS; edits++) {
    const origin = (await reader.blame(line.commit, line.path))[line.index];
    if (!origin) return;
    yield origin.commit;
    line = (await lineIn(origin.previous)) ?? (await lineMovedBy(origin.commit));
  }
}
