const globKeys = /^(?:globs|applyTo|paths)\s*:(.*)$/i;
const MAX_CHARACTERS = 16 * 1024;

export interface FrontMatter {
  globs: string[];
  /** How many characters it takes. */
  length: number;
}

/** Read by hand, since Cursor writes `globs: *.ts` without quotes, which is not valid YAML. */
export function readFrontMatter(text: string): FrontMatter {
  const [whole, body] =
    /^\s*---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/.exec(text.slice(0, MAX_CHARACTERS)) ?? [];
  // Two horizontal rules with text between them are no front matter.
  if (!whole || body === undefined || !/^(?:\s|#.*\n)*(?:[\w-]+\s*:|$)/.test(body)) return { globs: [], length: 0 };
  const values: string[] = [];
  let isInGlobs = false;
  for (const line of body.split("\n").map((written) => written.replace(/(?:^|\s)#(?:\s.*)?$/, "").trim())) {
    const value = globKeys.exec(line)?.[1];
    if (value !== undefined || /^[\w-]+\s*:/.test(line)) isInGlobs = value !== undefined;
    if (isInGlobs) values.push((value ?? line.replace(/^-\s+/, "")).trim());
  }
  const globs = splitGlobs(values.join(",").replace(/^,*\[(?=.*\],*$)(.*)\],*$/, "$1"));
  const appliesAlways = /^alwaysApply\s*:\s*true\b/im.test(body) || /^\*\*(?:\/\*)?$/.test(globs.join());
  return { globs: appliesAlways ? [] : globs, length: whole.length };
}

/** A comma inside braces belongs to its glob. */
function splitGlobs(list: string): string[] {
  return (list.match(/(?:\{[^{}]*\}|[^,])+/g) ?? [])
    .map((glob) => glob.replace(/^[\s"']+|[\s"']+$/g, ""))
    .filter((glob) => !/^(?:|null|~|[>|]-?)$/.test(glob));
}
