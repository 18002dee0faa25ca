// Imports go one way, as docs/architecture.md draws them. Biome forbids cycles between files.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

const pure = ["base", "domain", "citations", "search"];

/** For each layer, the layers that it may import. */
const allowed = {
  base: [],
  domain: ["base"],
  citations: ["base", "domain"],
  search: ["base", "domain", "citations"],
  formats: pure,
  learning: [...pure, "formats"],
  model: pure,
  mcp: pure,
  db: pure,
  backup: ["base", "db"],
  git: pure,
  github: pure,
  operations: [...pure, "formats", "learning", "model", "db", "git", "github"],
  server: [...pure, "model", "db", "backup", "git", "github", "operations", "mcp"],
  client: [...pure, "git", "mcp"],
  cli: [...pure, "git", "formats", "learning", "mcp", "client", "operations", "backup", "server"],
  sandbox: ["base"],
  app: ["base", "domain"],
};

/** Packages that only one layer may load. */
const owners = { pg: ["db"], "pg-boss": ["db"], probot: ["github"], "node:child_process": ["base", "git", "client"] };

const layerOf = (path) => (path.startsWith("app/") ? "app" : path.split("/")[1]);

function violation(file, specifier, typesOnly) {
  const layer = layerOf(file);
  if (!/^(?:\.|@\/)/.test(specifier)) {
    return (
      !typesOnly && owners[specifier] && !owners[specifier].includes(layer) && `only ${owners[specifier]} may load it`
    );
  }
  const target = layerOf(specifier.startsWith("@/") ? specifier.slice(2) : posix.join(posix.dirname(file), specifier));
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

console.log(findings.join("\n") || `The imports of ${files.length} files keep to their layers.`);
process.exit(findings.length > 0 ? 1 : 0);
