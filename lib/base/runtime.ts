/** Next gives each of its bundles its own module state, so the server hands the pages what they need through this global. */
export const RUNTIME_KEY = Symbol.for("ibid.runtime");

export interface Runtime<Operations, Setup> {
  setup: Setup;
  /** Undefined until a GitHub App is configured. */
  operations: Operations | undefined;
  /** The variables that are still to be set. */
  missing: string[];
  publicUrl: string;
  githubUrl: string;
  githubApiUrl: string;
  oauth: { clientId: string; clientSecret: string } | undefined;
  sessionSecret: string;
}
