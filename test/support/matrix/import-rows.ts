const file = "- Amounts are integer cents\n";

/** For a file that names no repository. Records that name their own are authorized one by one: see import.test.ts. */
export const importRows = [
  {
    operation: "importFile",
    on: ["repository"],
    needs: "write",
    writes: true,
    machines: true,
    args: (target) => [{ repository: target.name, dryRun: true }, file],
    route: (target) => ["POST", `/imports?dryRun=true&repository=${target.name}`, file],
  },
];
