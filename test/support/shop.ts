// The repository in which the real clients run, and in which their hook inputs are replayed.

export const LIMIT = "export const UPLOAD_LIMIT = 512;";
export const FILES = {
  Makefile: "verify:\n\tnode --test\n",
  "billing/invoice.js": "export const roundTotal = bankers;\n",
  "geo/zones.js": "export const polygonProjection = 'mercator';\n",
  "db/sqlite.js": "export const journal = 'wal';\n",
  "media/upload.js": `${LIMIT}\n`,
  "mail/queue.js": "export const RETRIES = 7;\n",
  "migrate.sh": 'echo "Error EWALLOCK: journal locked" >&2\nexit 2\n',
};
/** Model-written, and no two share a word, so that each has one moment. */
export const FACTS = {
  start: { fact: "Always run `make verify` before every commit", citations: "Makefile:1-2" },
  prompt: { fact: "roundTotal gives invoice totals bankers rounding", citations: "billing/invoice.js:1" },
  read: { fact: "polygonProjection is mercator", citations: "geo/zones.js:1" },
  failure: {
    fact: "EWALLOCK from migrate.sh means another process has locked its journal",
    citations: "db/sqlite.js:1",
  },
  edit: { fact: "UPLOAD_LIMIT is 512 kilobytes", citations: "media/upload.js:1" },
};
export const PROMPT = "Explain the rounding of invoice totals";
