import { stopWords } from "../../search/vocabulary.ts";
import { type Database, firstIdAt } from "./database.ts";
import { periodOf, periodWords } from "./period.ts";

export interface Found {
  session: string;
  time: string;
  repository: string | null;
  branch: string | null;
  agent: string | null;
  /** The search snippet, or else the session's summary. */
  text: string | null;
}

export interface Search {
  words: string;
  days?: number;
  repository?: string;
  limit: number;
}

/** Words that phrase a question about a period and say nothing of its topic. */
const questionWords = new Set([
  ...stopWords,
  ..."work worked working summarize summarise summary show list".split(" "),
]);

/** Newest first: the turns that have all the words, or else any. With no words, the sessions of the period. */
export function searchHistory(db: Database, search: Search): Found[] {
  const typed = search.words
    .replace(periodWords, " ")
    .split(/\s+/)
    .filter((word) => /[\p{L}\p{N}]/u.test(word));
  const topicWords = typed.filter((word) => !questionWords.has(word.toLowerCase().replace(/(?<![?!.,])[?!.,]+$/, "")));
  const isQuestion = periodWords.test(search.words) || /^what\b/i.test(search.words);
  // Quote each word, so that it is not parsed as FTS5 syntax.
  const phrases = (topicWords.length > 0 || isQuestion ? topicWords : typed).map(
    (word) => `"${word.replaceAll('"', '""')}"`,
  );
  const { since, until } = periodOf(search.words, search.days);
  const values = { $repository: search.repository ?? null, $limit: search.limit };
  const heading = "s.id AS session, s.repository, s.branch, s.agent_name AS agent";
  const inRepository = "($repository IS NULL OR s.repository = $repository COLLATE NOCASE)";
  if (phrases.length === 0) {
    return db
      .prepare(`SELECT ${heading}, updated_at AS time, summary AS text FROM sessions s
        WHERE updated_at >= $since AND created_at < $until AND ${inRepository} ORDER BY updated_at DESC LIMIT $limit`)
      .all({ ...values, $since: since, $until: until });
  }
  const matching = db.prepare(`
    SELECT ${heading}, strftime('%Y-%m-%dT%H:%M:%fZ', search_index.rowid / 1000 / 1000.0, 'unixepoch') AS time,
      snippet(search_index, 0, '', '', '…', 24) AS text
    FROM search_index CROSS JOIN sessions s ON s.id = session_id
    WHERE search_index MATCH $match AND search_index.rowid BETWEEN ${firstIdAt(since)} AND ${firstIdAt(until)} AND ${inRepository}
    ORDER BY search_index.rowid DESC LIMIT $limit`);
  const withAll = matching.all({ ...values, $match: phrases.join(" AND ") });
  return withAll.length > 0 || phrases.length === 1
    ? withAll
    : matching.all({ ...values, $match: phrases.join(" OR ") });
}
