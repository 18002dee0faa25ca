export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A missed target fails the run. */
export function target(description, holds) {
  console.log(`${holds ? "met   " : "MISSED"} ${description}`);
  if (!holds) process.exitCode = 1;
}
