const globKeys = /^(?:globs|applyTo|paths|fileMatchPattern)\s*:(.*)$/i;
const MAX_CHARACTERS = 16 * 1024;

export interface FrontMatter {
  globs: string[];
  /** When an agent loads the rules for those files: always, if their description fits its task, or if a person asks. */
  loading: "always" | "described" | "manual";
  description: string;
  /** Its lines, with the delimiters. Without any, `end` is before `start`. */
  range: { start: number; end: number };
}

/** Read by hand, since Cursor writes `globs: *.ts` without quotes, which is not valid YAML. */
export function readFrontMatter(text: string): FrontMatter {
  const sample = text.slice(0, MAX_CHARACTERS);
  const before = /^(?:\s*<!--(?:(?!-->)[\s\S])*-->)*\s*(?=---[ \t]*\n)/.exec(sample.slice(0, 2000))?.[0] ?? "";
  const [whole, body] = /^---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?=\n|$)/.exec(sample.slice(before.length)) ?? [];
  // Two horizontal rules with text between them are no front matter.
  if (!whole || body === undefined || !/^(?:\s|#.*\n)*(?:[\w-]+\s*:|$)/.test(body))
    return { globs: [], loading: "always", description: "", range: { start: 1, end: 0 } };
  const values: string[] = [];
  let isInGlobs = false;
  for (const line of body.split("\n").map((written) => written.replace(/(?:^|\s)#(?:\s.*)?$/s, "").trim())) {
    const value = globKeys.exec(line)?.[1];
    if (value !== undefined || /^[\w-]+\s*:/.test(line)) isInGlobs = value !== undefined;
    if (isInGlobs) values.push((value ?? line.replace(/^-\s+/, "")).trim());
  }
  const globs = splitGlobs(values.join(",").replace(/^,*\[(?=.*\],*$)(.*)\],*$/, "$1")).map(inAnyFolder);
  const appliesAlways = /^alwaysApply\s*:\s*true\b/im.test(body) || /^\*\*(?:\/\*)?$/.test(globs.join());
  const description = descriptionIn(body);
  const loading = appliesAlways || globs.length > 0 ? "always" : loadingOf(body, description);
  const range = { start: before.split("\n").length, end: (before + whole).split("\n").length };
  return { globs: appliesAlways ? [] : globs, loading, description, range };
}

/** As in `.gitignore`, a pattern with no slash matches at any depth. */
function inAnyFolder(glob: string): string {
  return glob.includes("/") ? glob : glob.replace(/^(!?)(?:\*(?=\*))?/, "$1**/");
}

function descriptionIn(body: string): string {
  const written = /^description[ \t]*:(.*(?:\n[ \t].*)*)/im.exec(body)?.[1] ?? "";
  const words = written.replace(/\s+/g, " ").trim();
  return words.replace(/^[>|][+-]?|^(?:null|~)$|^["']|["']$/g, "").trim();
}

/** Cursor says it with `alwaysApply`, Windsurf with `trigger`, Kiro with `inclusion` and Augment with `type`. */
function loadingOf(body: string, description: string): FrontMatter["loading"] {
  if (/^(?:trigger|inclusion|type)[ \t]*:[ \t"']*manual\b/im.test(body)) return "manual";
  const onRequest = /^(?:alwaysApply|trigger|type)[ \t]*:[ \t"']*(?:false|model_decision|agent_requested)\b/im;
  if (!onRequest.test(body)) return "always";
  return description === "" ? "manual" : "described";
}

/** A comma inside braces belongs to its glob. */
function splitGlobs(list: string): string[] {
  return (list.match(/(?:\{[^{}]*\}|[^,])+/g) ?? [])
    .map((glob) => glob.replace(/^[\s"']+|(?<![\s"'])[\s"']+$/g, ""))
    .filter((glob) => !/^(?:|null|~|[>|]-?)$/.test(glob));
}
