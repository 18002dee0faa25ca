import type { Work } from "../../base/work.ts";
import { type Command, placeAt, purposes, type SourceFile, scriptNames } from "./command.ts";

interface Target {
  start: number;
  end: number;
  prerequisites: string[];
  recipe: string[];
}

const MAX_LINE_CHARACTERS = 1000;
/** setuptools no longer has this command, so such a target is a leftover. */
const defunct = /\bsetup\.py test\b/;
const buildsImage = /^(?:docker|podman)(?:[ -]compose| buildx)? build\b/;

export function* makeCommandsOf({ path, lines }: SourceFile): Work<Command[]> {
  const targets = new Map<string, Target>();
  /** Null for one that is set twice or computed, whose value only make knows. */
  const variables = new Map<string, string | null>([["MAKE", "make"]]);
  let open: Target | undefined;
  let isInDefinition = false;
  for (const [index, whole] of lines.entries()) {
    yield;
    const line = whole.slice(0, MAX_LINE_CHARACTERS);
    if (/^(?:define|endef)\b/.test(line)) isInDefinition = line.startsWith("define");
    if (isInDefinition || /^(?:#|\s*$)/.test(line)) continue;
    if (line.startsWith("\t") || lines[index - 1]?.endsWith("\\")) {
      const step = line.trim().replace(/^[@+-]+/, "");
      if (open) open.end = index + 1;
      if (!/^(?:#|echo\b|printf\b)/.test(step)) open?.recipe.push(step);
      continue;
    }
    const [, variable, value = ""] = /^(?:export )?(\w+) *[:?+]?= *(.*)$/s.exec(line) ?? [];
    if (variable) variables.set(variable, variables.has(variable) || /[$#\\]/.test(value) ? null : value.trim());
    const [, names, needs = ""] = /^([\w -]+):(?![:=])([^=#;]*)(?:#.*)?$/.exec(line) ?? [];
    // A recipe that continues inside a conditional is marked as computed, so that it is not quoted.
    if (/^(?:ifn?eq|ifn?def)\b/.test(line)) open?.recipe.push("$");
    open = names
      ? { start: index + 1, end: index + 1, prerequisites: needs.match(/\S+/g) ?? [], recipe: [] }
      : undefined;
    for (const name of names?.split(" ") ?? []) if (open && !targets.get(name)?.recipe.length) targets.set(name, open);
  }

  return purposes.flatMap((purpose): Command[] => {
    for (const name of scriptNames[purpose]) {
      const target = targets.get(name);
      if (!target || target.recipe.length + target.prerequisites.length === 0) continue;
      const steps = target.recipe.length > 0 ? target.recipe.join(" && ") : `make ${target.prerequisites.join(" ")}`;
      if (defunct.test(steps) || (purpose === "build" && buildsImage.test(steps))) continue;
      const recipe = steps
        .slice(0, MAX_LINE_CHARACTERS)
        .replace(/\$[({](\w+)[)}]/g, (whole, variable) => variables.get(variable) ?? whole);
      const places = [placeAt(path, target.start, target.end)];
      // A recipe is only part of what a target with prerequisites does.
      const isPartial = target.recipe.length > 0 && target.prerequisites.length > 0;
      const runs = isPartial || /[$\\]/.test(recipe) ? undefined : recipe;
      return [{ purpose, typed: `make ${name}`, runs, recipe, toolchain: "any", origin: "script", places }];
    }
    return [];
  });
}
