import { atPull, type BrokenFact, type PullReport } from "./check-report.ts";

const MAX_ANNOTATIONS = 200;

export interface Annotation {
  path: string;
  start_line: number;
  end_line: number;
  annotation_level: "notice" | "warning";
  title: string;
  message: string;
}

export type PostedAnnotation = Pick<Annotation, "path" | "start_line"> & { title: string | null };

/** A fact is annotated once per location, even if its verdict changes or several pull requests share the head commit. */
const identityOf = ({ title, path, start_line }: PostedAnnotation) => `${title} ${start_line} ${path}`;

/** GitHub only appends annotations, so only those not yet posted are sent. */
export function annotationsToAdd(reports: PullReport[], posted: PostedAnnotation[]) {
  const seen = new Set(posted.map(identityOf));
  const missing = (["stale", "edited", "replaced"] as const)
    .flatMap((list) =>
      reports.flatMap((report) => report[list].flatMap((fact) => annotationsOf(fact, list, report.pullNumber))),
    )
    .filter((annotation) => !seen.has(identityOf(annotation)) && seen.add(identityOf(annotation)));
  const annotations = missing.slice(0, Math.max(0, MAX_ANNOTATIONS - posted.length));
  return { annotations, leftOut: missing.length - annotations.length };
}

/** Annotations cannot be removed after a fact is corrected or deleted, so they omit its text and use the past tense. */
function annotationsOf(fact: BrokenFact, list: "stale" | "edited" | "replaced", pullNumber: number): Annotation[] {
  const rotten = fact.rotten.map(
    ({ path, line }): Annotation => ({
      path,
      start_line: line,
      end_line: line,
      annotation_level: "warning",
      title: `Fact ${fact.id}`,
      message: `This line named something that the pull request removed.\n${atPull(fact.url, pullNumber)}`,
    }),
  );
  if (rotten.length > 0) return rotten;
  return fact.places.map(({ path, range, gone }) => ({
    path,
    start_line: range?.start ?? 1,
    end_line: range?.end ?? 1,
    annotation_level: list === "stale" ? "warning" : "notice",
    title: `Fact ${fact.id}`,
    message:
      `A fact cited code that was ${gone ? "removed" : "changed"} here, and was ${list === "edited" ? "edited" : "stale"} ` +
      `when first checked. The check's summary has its present state.\n${atPull(fact.url, pullNumber)}`,
  }));
}
