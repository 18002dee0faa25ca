import { z } from "zod";
import { manifestAccess } from "../base/app-access.ts";
import { characters, notEmpty } from "./fields.ts";

export const WEBHOOK_PATH = "/api/github/webhooks";

const isLogin = (text: string) => /^[\w-]{1,100}$/.test(text);

const logins = z
  .string()
  .transform((text): string[] => text.toLowerCase().match(/[^\s,@]+/g) ?? [])
  .refine((all) => all.every(isLogin), "must list logins on GitHub, separated by commas");

/** Takes an address with or without its scheme. */
const address = (example: string) =>
  z
    .string()
    .trim()
    .transform((text) => (text.includes("://") ? text : `https://${text}`))
    .pipe(z.url({ protocol: /^https?$/, abort: true, error: `must be an address such as ${example}` }).max(500))
    .transform((text) => new URL(text))
    .refine((url) => !url.username && !url.password, "must have no user name or password");

export const operatorsForm = z.object({
  Operators: logins.refine((all) => all.length > 0, "must name at least your own login on GitHub"),
});

/** The fields are named after the form's labels, because error messages quote them. */
export const setupForm = z
  .object({
    "GitHub address": address("https://github.com")
      .refine((url) => url.pathname === "/", "must have no path: give the organization in its own field")
      .transform((url) => (/^(?:www|api)\.github\.com$/.test(url.host) ? "https://github.com" : url.origin)),
    Organization: logins.refine((all) => all.length <= 1, "must be one organization's login"),
    "App name": characters(34).min(1, notEmpty),
    ...operatorsForm.shape,
    Visibility: z.enum(["public", "private"]).default("public"),
    "Other accounts to serve": logins,
    "Webhook URL": address(`https://ibid.example.com${WEBHOOK_PATH}`).transform(
      (url) => (url.pathname === "/" ? new URL(WEBHOOK_PATH + url.search, url) : url).href,
    ),
  })
  .transform((form) => ({
    githubUrl: form["GitHub address"],
    organization: form.Organization[0] ?? null,
    name: form["App name"],
    operators: form.Operators,
    isPrivate: form.Visibility === "private",
    otherAccounts: form["Other accounts to serve"],
    webhookUrl: form["Webhook URL"],
  }));

export type SetupField = keyof z.input<typeof setupForm>;
export type SetupChoices = z.output<typeof setupForm>;

export function appManifest({ name, webhookUrl, isPrivate }: SetupChoices, publicUrl: string) {
  return {
    name,
    description: "A memory for coding agents that checks every fact against the code.",
    url: publicUrl,
    hook_attributes: { url: webhookUrl, active: true },
    redirect_url: `${publicUrl}/setup/callback`,
    callback_urls: [`${publicUrl}/api/auth/callback/github`],
    setup_url: `${publicUrl}/setup`,
    // Only its owner's members can sign in to a private App. The list of served accounts guards a public one.
    public: !isPrivate,
    default_permissions: manifestAccess.permissions,
    default_events: manifestAccess.events,
  };
}

export function appSettingsUrl(githubUrl: string, organization: string | null, page: string): string {
  return `${githubUrl}${organization ? `/organizations/${organization}` : ""}/settings/apps/${page}`;
}

const loopback = /^(?:localhost|.+\.localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const privateNetwork =
  /^(?:(?:10\.\d+|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d+\.\d+|\[f[cd].*|[^.[]+|.+\.(?:local|internal|lan))$/;

/** True if the URLs alone show that GitHub cannot reach the webhook. An Enterprise Server may reach a private network. */
export function isOutOfReach(webhookUrl: string, githubUrl: string): boolean {
  const target = new URL(webhookUrl).hostname;
  const github = new URL(githubUrl).hostname;
  const isInCloud = github === "github.com" || github.endsWith(".ghe.com");
  return loopback.test(target) ? !loopback.test(github) : isInCloud && privateNetwork.test(target);
}
