// Finds the regular expressions of the source: literals by parsing, and those built from parts by loading their modules.
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { SourceMap } from "node:module";
import { join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "acorn";
import { ancestor } from "acorn-walk";
import { build, transform } from "esbuild";
import { bundling, root } from "./steps.mjs";

/** Layers without I/O. All their modules are loaded, since one may build its patterns with another's helper. */
const withoutEffects = /^lib\/(?:citations|domain|formats|learning|search|text)\//;

/** The literals of one file, and the places where it calls `RegExp`. */
async function scan(file) {
  const loader = file.endsWith("x") ? "tsx" : "ts";
  const { code, map } = await transform(readFileSync(join(root, file), "utf8"), {
    loader,
    sourcemap: true,
    charset: "utf8",
  });
  const sourceMap = new SourceMap(JSON.parse(map));
  const placeOf = ({ loc }) => ({
    file,
    line: sourceMap.findEntry(loc.start.line - 1, loc.start.column).originalLine + 1,
  });
  const literals = [];
  const calls = [];
  const noteCall = (node) => node.callee.name === "RegExp" && calls.push(placeOf(node));
  ancestor(parse(code, { ecmaVersion: "latest", sourceType: "module", locations: true }), {
    Literal(node, ancestors) {
      const isPart = ancestors.at(-2).property?.name === "source";
      if (node.regex && !isPart)
        literals.push({ ...placeOf(node), source: node.regex.pattern, flags: node.regex.flags });
    },
    NewExpression: noteCall,
    CallExpression: noteCall,
  });
  return { literals, calls };
}

/** Loads the files, and gives each pattern that they build with the places on its call stack, innermost first. */
async function recordBuilt(files) {
  const folder = join(root, "node_modules", ".cache", `ibid-regexps-${process.pid}`);
  const outfile = join(folder, "modules.mjs");
  mkdirSync(folder, { recursive: true });
  try {
    await build({
      ...bundling,
      stdin: { contents: files.map((file) => `import "./${file}";`).join("\n"), resolveDir: root },
      outfile,
      sourcemap: true,
      treeShaking: false,
      define: { RegExp: "globalThis.RecordedRegExp" },
    });
    const sourceMap = new SourceMap(JSON.parse(readFileSync(`${outfile}.map`, "utf8")));
    const built = [];
    const record = (target, args) => {
      const pattern = new target(...args);
      // esbuild wraps a lazily imported module in `__init`. The frames beyond it belong to its importers.
      const [frames] = new Error().stack.split("at __init");
      const stack = [...frames.matchAll(/modules\.mjs:(\d+):(\d+)/g)].map(([, line, column]) => {
        const { originalSource, originalLine } = sourceMap.findEntry(line - 1, column - 1);
        return { file: relative(root, resolve(folder, originalSource)), line: originalLine + 1 };
      });
      built.push({ source: pattern.source, flags: pattern.flags, stack });
      return pattern;
    };
    globalThis.RecordedRegExp = new Proxy(RegExp, {
      construct: record,
      apply: (target, _, args) => record(target, args),
    });
    await import(pathToFileURL(outfile).href);
    return built;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** `unseen` holds the calls of `RegExp` that do not run when their module loads, so that their patterns are unknown. */
export async function findRegExps(files) {
  const scans = await Promise.all(files.map(scan));
  const calls = scans.flatMap((found) => found.calls);
  const callers = calls.map(({ file }) => file);
  const built = await recordBuilt([...new Set([...callers, ...files.filter((file) => withoutEffects.test(file))])]);
  const seen = new Set(built.map(({ stack }) => `${stack[0].file}:${stack[0].line}`));
  return {
    patterns: [
      ...scans.flatMap((found) => found.literals),
      ...built.map(({ source, flags, stack }) => ({ ...stack.at(-1), source, flags })),
    ],
    unseen: calls.filter(({ file, line }) => !seen.has(`${file}:${line}`)),
  };
}
