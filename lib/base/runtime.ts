/** Each Next bundle has its own module state, so the server passes its dependencies to the pages through this global. */
export const RUNTIME_KEY = Symbol.for("ibid.runtime");

/** Next does not tell a server component its address, so the server passes that in this header. */
export const ADDRESS_HEADER = "x-ibid-address";

export interface Runtime<Operations, Setup> {
  setup: Setup;
  /** Undefined until a GitHub App is configured. */
  operations: Operations | undefined;
  /** The environment variables that are still missing. */
  missing: string[];
  publicUrl: string;
  githubUrl: string;
  githubApiUrl: string;
  oauth: { clientId: string; clientSecret: string } | undefined;
  sessionSecret: string;
}
