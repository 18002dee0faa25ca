import { randomUUID } from "node:crypto";

const row = (operation, method, suffix, input, flags) => ({
  operation,
  on: ["repository"],
  needs: "write",
  args: ({ name }) => [name, input],
  route: suffix && (({ path }) => [method, path + suffix, method === "POST" ? input : undefined]),
  ...flags,
});

export const learningRows = [
  row("describeRepository", "GET", undefined, {}, { machines: true }),
  row("listSuggestions", "GET", "/suggestions", {}, { machines: true }),
  row("listActivity", "GET", "/activity", {}, { machines: true }),
  row("getBackfill", "GET", "/backfill", {}, { machines: true }),
  row("startBackfill", "POST", "/backfill", {}, { writes: true }),
  row("approveSuggestions", "POST", "/suggestions/approve", { ids: [randomUUID()] }, { writes: true, admin: true }),
  row("rejectSuggestions", "POST", "/suggestions/reject", { ids: [randomUUID()] }, { writes: true, admin: true }),
];
