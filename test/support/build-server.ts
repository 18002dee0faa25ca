/** The embedded database's thread, and the tests that start real processes, run what is built. */
export { buildAll as default } from "../../scripts/steps.mjs";
