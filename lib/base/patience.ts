import { StillUnderWay } from "./errors.ts";

/** Stops waiting after a time, with `StillUnderWay`. The work itself goes on. */
export async function withPatience<T>(work: Promise<T>, ms: number): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const givenUp = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new StillUnderWay("still under way")), ms);
  });
  try {
    return await Promise.race([work, givenUp]);
  } finally {
    clearTimeout(timer);
  }
}
