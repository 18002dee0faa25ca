// `check` fails when prisma/migrations does not build prisma/schema.prisma; `write NAME` adds the missing migration.
// It uses Prisma's WebAssembly engine, since the native one is a download.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";
import { PrismaPGlite } from "pglite-prisma-adapter";

const [action, name] = process.argv.slice(2);
if (action !== "check" && !(action === "write" && /^\w+$/.test(name ?? ""))) {
  console.error("Usage: node scripts/migrations.mjs check | write NAME");
  process.exit(2);
}

const wasm = readFileSync(new URL("schema_engine_bg.wasm", import.meta.resolve("@prisma/schema-engine-wasm")));
const { instance } = await WebAssembly.instantiate(wasm, { "./schema_engine_bg.js": bindings });
bindings.__wbg_set_wasm(instance.exports);
instance.exports.__wbindgen_start();

const db = await PGlite.create();
const folders = readdirSync("prisma/migrations").filter((entry) => /^\d/.test(entry));
for (const folder of folders.sort()) await db.exec(readFileSync(`prisma/migrations/${folder}/migration.sql`, "utf8"));

const schema = { path: "prisma/schema.prisma", content: readFileSync("prisma/schema.prisma", "utf8") };
const engine = await bindings.SchemaEngine.new(
  { datamodels: [[schema.path, schema.content]] },
  () => {},
  bindMigrationAwareSqlAdapterFactory(new PrismaPGlite(db)),
);
const difference = await engine.diff({
  from: { tag: "schemaDatasource", files: [schema], configDir: "prisma" },
  to: { tag: "schemaDatamodel", files: [schema] },
  script: true,
  exitCode: true,
  filters: { externalTables: [], externalEnums: [] },
});

if (difference.exitCode === 0) {
  console.log("The migrations match the schema.");
} else if (action === "check") {
  console.error(
    `The schema has drifted. Run \`node scripts/migrations.mjs write NAME\` to add:\n\n${difference.stdout}`,
  );
  process.exit(1);
} else {
  const folder = `prisma/migrations/${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}_${name}`;
  mkdirSync(folder);
  writeFileSync(`${folder}/migration.sql`, difference.stdout);
  console.log(`Wrote ${folder}/migration.sql`);
}
process.exit(0);
