// Imports go one way, as docs/reference/architecture.md draws them. Biome forbids cycles between files.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

const pure = ["base", "text", "domain", "citations", "similarity", "search"];

/** For each layer, the layers that it may import. */
const allowed = {
  base: [],
  text: ["base"],
  domain: ["base", "text"],
  citations: ["base", "text", "domain"],
  similarity: ["base", "text", "domain", "citations"],
  search: ["base", "text", "domain", "citations", "similarity"],
  formats: pure,
  learning: [...pure, "formats"],
  llm: pure,
  mcp: pure,
  db: pure,
  backup: ["base", "db"],
  git: pure,
  github: pure,
  operations: [...pure, "formats", "learning", "llm", "db", "git", "github"],
  server: [...pure, "llm", "db", "backup", "git", "github", "operations", "mcp"],
  client: [...pure, "git", "mcp"],
  cli: [...pure, "git", "formats", "learning", "mcp", "client", "operations", "backup", "server"],
  sandbox: ["base", "text"],
  app: ["base", "domain"],
};

/** The folders of lib/operations, lowest first. Each may import only those before it, types included. */
const operationFolders = [
  "accounts",
  "repositories",
  "memories",
  "facts",
  "preferences",
  "notes",
  "recall",
  "agents",
  "learning",
  "commands",
  "checks",
  "admin",
  "transfer",
  "system",
];

/** Packages that only one layer may load. */
const owners = { pg: ["db"], "pg-boss": ["db"], probot: ["github"], "node:child_process": ["base", "git", "client"] };

const layerOf = (path) => (path.startsWith("app/") ? "app" : path.split("/")[1]);

function orderViolation(file, imported) {
  const [from, to] = [file, imported].map((path) => path.match(/^lib\/operations\/([^/]+)\//)?.[1]);
  if (!from || !to) return false;
  if (!operationFolders.includes(from)) return `${from} is missing from the list of folders`;
  return operationFolders.indexOf(to) > operationFolders.indexOf(from) && `${to} comes after ${from}`;
}

function violation(file, specifier, typesOnly) {
  const layer = layerOf(file);
  if (!/^(?:\.|@\/)/.test(specifier)) {
    return (
      !typesOnly && owners[specifier] && !owners[specifier].includes(layer) && `only ${owners[specifier]} may load it`
    );
  }
  const path = specifier.startsWith("@/") ? specifier.slice(2) : posix.join(posix.dirname(file), specifier);
  const target = layerOf(path);
  if (layer === "operations" && target === "operations") return orderViolation(file, path);
  const isException =
    (target === "sandbox" && file === "lib/cli/demo.ts") || (layer === "app" && target === "operations" && typesOnly);
  return target !== layer && !isException && !allowed[layer]?.includes(target) && `${layer} may not import ${target}`;
}

const files = ["app", "lib"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => `${folder}/${path}`))
  .filter((path) => /\.tsx?$/.test(path) && !path.startsWith("lib/db/generated/"));

const imports = /^(?:import|export)( type)?\b[^;"]*?(?:from )"([^"]+)"|^import "([^"]+)"|\bimport\("([^"]+)"\)/gm;

const findings = files.flatMap((file) =>
  [...readFileSync(file, "utf8").matchAll(imports)].flatMap(([, typesOnly, ...specifiers]) => {
    const specifier = specifiers.find(Boolean);
    const reason = violation(file, specifier, Boolean(typesOnly));
    return reason ? [`${file} imports ${specifier}: ${reason}`] : [];
  }),
);

const hasSql = (file) => /\$(?:query|execute)Raw/.test(readFileSync(file, "utf8"));
for (const file of files.filter((path) => !["db", "backup"].includes(layerOf(path)) && hasSql(path)))
  findings.push(`${file} has SQL, which belongs in lib/db`);

console.log(findings.join("\n") || `The imports of ${files.length} files keep to their layers.`);
process.exit(findings.length > 0 ? 1 : 0);
