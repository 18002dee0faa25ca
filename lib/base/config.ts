import { createPrivateKey } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { SetupError } from "./errors.ts";

export interface AppCredentials {
  id: number;
  privateKey: string;
  webhookSecret: string;
}

export type Config = ReturnType<typeof loadConfig>;

export type Environment = Record<string, string | undefined>;

const wholeNumber = (fix: string, min = 0, max = Number.MAX_SAFE_INTEGER) =>
  z.string().regex(/^\d+$/, fix).transform(Number).pipe(z.number().min(min, fix).max(max, fix));

const webUrl = (example: string) =>
  z
    .url({ protocol: /^https?$/, error: `must be an http or https URL, such as ${example}` })
    .transform((url) => url.replace(/(?<!\/)\/+$/, ""));

const lowerCaseList = z.string().transform((text): string[] => text.toLowerCase().match(/[^\s,]+/g) ?? []);
const logins = lowerCaseList.refine(
  (entries) => entries.every((login) => /^[\w-]+$/.test(login)),
  "must list logins on GitHub, separated by commas, such as octocat,hubot",
);

const variablesSchema = z.object({
  PORT: wholeNumber("(or --port) must be a number from 0 to 65535", 0, 65_535).default(3000),
  HOST: z.string().default("127.0.0.1"),
  IBID_DATA_DIR: z.string().default(".ibid/data"),
  IBID_PUBLIC_URL: webUrl("https://ibid.example.com")
    .refine((url) => /^https?:\/\/[^/?#]+$/i.test(url), "must have no path: give Ibid a host name of its own")
    .optional(),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgres://; unset it to use the embedded database")
    .optional(),
  IBID_SECRET: z.string().min(32, "must have at least 32 characters; make one with `openssl rand -hex 32`").optional(),
  GITHUB_URL: webUrl("https://github.example.com").optional(),
  GITHUB_API_URL: webUrl("https://github.example.com/api/v3").optional(),
  APP_ID: wholeNumber("must be the number shown as App ID in the App's settings on GitHub").optional(),
  PRIVATE_KEY: z.string().optional(),
  PRIVATE_KEY_PATH: z.string().optional(),
  WEBHOOK_SECRET: z.string().optional(),
  GITHUB_CLIENT_ID: z.string().optional(),
  GITHUB_CLIENT_SECRET: z.string().optional(),
  IBID_ALLOWED_ACCOUNTS: logins.optional(),
  IBID_ENTERPRISE_OWNERS: lowerCaseList
    .refine(
      (entries) => entries.every((entry) => /^[\w.-]+:[\w-]+$/.test(entry)),
      "must list enterprise:login pairs, separated by commas, such as acme-corp:octocat",
    )
    .default([]),
  IBID_OPERATORS: logins.default([]),
  IBID_MODEL_TIMEOUT_SECONDS: wholeNumber("must be a number of seconds from 1 to 600", 1, 600).default(20),
  IBID_RATE_LIMIT: wholeNumber("must be a number of requests a minute, or 0 for no limit").default(6000),
  IBID_GITHUB_WRITES_PER_MINUTE: wholeNumber("must be a number of writes, or 0 for no limit").default(80),
  IBID_GITHUB_WRITES_PER_HOUR: wholeNumber("must be a number of writes, or 0 for no limit").default(500),
  IBID_GIT_CACHE_MB: wholeNumber("must be a number of megabytes, such as 10240", 1).default(10_240),
  IBID_DATABASE_CONNECTIONS: wholeNumber("must be a number from 4 to 1000", 4, 1000).default(16),
  IBID_METRICS_TOKEN: z.string().trim().regex(/^\S+$/, "must have no spaces").optional(),
  LOG_LEVEL: z
    .enum(["debug", "info", "warn", "error", "silent"], "must be debug, info, warn, error or silent")
    .default("info"),
});

type Variables = z.infer<typeof variablesSchema>;

export function loadConfig(environment: Environment) {
  const variables = parseVariables(environment);
  if (variables.DATABASE_URL && !variables.IBID_SECRET) {
    throw new SetupError(
      "IBID_SECRET is required with DATABASE_URL. Make one with `openssl rand -hex 32`, and give every server the same.",
    );
  }
  const app = appCredentials(variables);
  const { GITHUB_CLIENT_ID: clientId, GITHUB_CLIENT_SECRET: clientSecret } = variables;
  const githubUrl = variables.GITHUB_URL ?? "https://github.com";
  return {
    port: variables.PORT,
    host: variables.HOST,
    dataDir: resolve(variables.IBID_DATA_DIR),
    publicUrl: variables.IBID_PUBLIC_URL,
    databaseUrl: variables.DATABASE_URL,
    secret: variables.IBID_SECRET,
    githubUrl,
    githubApiUrl: variables.GITHUB_API_URL ?? apiUrlOf(githubUrl),
    /** False lets /setup choose the host. */
    githubUrlIsSet: variables.GITHUB_URL !== undefined,
    app,
    oauth: clientId && clientSecret ? { clientId, clientSecret } : undefined,
    /** The environment variables still missing for the App and for sign-in. */
    missing: [
      ...(app ? [] : ["APP_ID", "PRIVATE_KEY", "WEBHOOK_SECRET"]),
      ...(clientId ? [] : ["GITHUB_CLIENT_ID"]),
      ...(clientSecret ? [] : ["GITHUB_CLIENT_SECRET"]),
    ],
    /** Lower-case logins; undefined serves every account that installs the App. */
    allowedAccounts: variables.IBID_ALLOWED_ACCOUNTS,
    /** Lower-case "slug:login" pairs, used when GitHub does not list an enterprise's owners. */
    enterpriseOwners: variables.IBID_ENTERPRISE_OWNERS,
    /** Lower-case logins that may change the server's settings. */
    operators: variables.IBID_OPERATORS,
    modelTimeoutSeconds: variables.IBID_MODEL_TIMEOUT_SECONDS,
    requestsPerMinute: variables.IBID_RATE_LIMIT,
    githubWrites: {
      perMinute: variables.IBID_GITHUB_WRITES_PER_MINUTE,
      perHour: variables.IBID_GITHUB_WRITES_PER_HOUR,
    },
    gitCacheBytes: variables.IBID_GIT_CACHE_MB * 2 ** 20,
    databaseConnections: variables.IBID_DATABASE_CONNECTIONS,
    metricsToken: variables.IBID_METRICS_TOKEN,
    logLevel: variables.LOG_LEVEL,
  };
}

function parseVariables(environment: Environment): Variables {
  const set = Object.entries(environment).filter(([, value]) => value?.trim());
  const result = variablesSchema.safeParse(Object.fromEntries(set));
  if (result.success) return result.data;
  throw new SetupError(result.error.issues.map((issue) => `${String(issue.path[0])} ${issue.message}.`).join("\n"));
}

function appCredentials(variables: Variables): AppCredentials | undefined {
  const key = variables.PRIVATE_KEY ?? readKeyFile(variables.PRIVATE_KEY_PATH);
  if (variables.APP_ID === undefined && !key) return undefined;
  if (variables.APP_ID === undefined) {
    throw new SetupError("APP_ID is missing. Set it to the App ID shown in the App's settings on GitHub.");
  }
  if (!key) {
    throw new SetupError("PRIVATE_KEY is missing. Set it to the App's private key, or PRIVATE_KEY_PATH to its file.");
  }
  if (!variables.WEBHOOK_SECRET) {
    throw new SetupError(
      "WEBHOOK_SECRET is missing, so anyone could forge events. Set a webhook secret in the App's settings on GitHub, and the same value here.",
    );
  }
  return { id: variables.APP_ID, privateKey: parsePrivateKey(key), webhookSecret: variables.WEBHOOK_SECRET };
}

function readKeyFile(path: string | undefined): string | undefined {
  try {
    return path && readFileSync(path, "utf8");
  } catch {
    throw new SetupError(`PRIVATE_KEY_PATH names ${path}, which cannot be read. Point it at the App's .pem file.`);
  }
}

/** Accepts the same formats as Probot: PEM, PEM with escaped "\n", and base64 of PEM. */
function parsePrivateKey(text: string): string {
  const pem = text.includes("-----BEGIN") ? text : Buffer.from(text, "base64").toString();
  try {
    return createPrivateKey(pem.replaceAll("\\n", "\n")).export({ type: "pkcs8", format: "pem" }).toString();
  } catch {
    throw new SetupError(
      "PRIVATE_KEY is not a private key. Use the whole .pem file from the App's settings on GitHub.",
    );
  }
}

export function apiUrlOf(githubUrl: string): string {
  const { protocol, host } = new URL(githubUrl);
  return host === "github.com" || host.endsWith(".ghe.com") ? `${protocol}//api.${host}` : `${githubUrl}/api/v3`;
}
