import { buildAll, buildServer } from "../../scripts/steps.mjs";

/** The embedded database's thread, and the tests that start real processes, run what is built. Unit tests need no pages. */
export default function build({ vitest }) {
  return vitest.projects.every(({ name }) => name === "unit") ? buildServer() : buildAll();
}
