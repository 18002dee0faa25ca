import { z } from "zod";
import { HttpError } from "../http-error.ts";
import type { World } from "../world.ts";
import { type Account, APP } from "./accounts.ts";
import { validateSettings } from "./app-settings.ts";
import type { AppSettings } from "./state.ts";
import { randomHex } from "./store.ts";

const CODE_LIFETIME_MS = 3_600_000;

const manifestSchema = z.object({
  name: z.string().max(34).default(APP.name),
  url: z.url(),
  hook_attributes: z.object({ url: z.url() }),
  redirect_url: z.url(),
  setup_url: z.url().optional(),
  public: z.boolean().default(false),
  default_permissions: z.record(z.string(), z.enum(["read", "write"])).default({}),
  default_events: z
    .array(z.string().refine((name) => !/^(?:installation(?:_repositories)?|github_app_authorization)$/.test(name)))
    .default([]),
});

export type Manifest = z.output<typeof manifestSchema>;

/** The sandbox's only App, as registered from a manifest. */
export interface Registration {
  manifest: Manifest;
  /** Set until it is exchanged for the keys. */
  code?: { value: string; expiresAt: number };
}

export function parseManifest(text = ""): Manifest {
  try {
    return manifestSchema.parse(JSON.parse(text));
  } catch (error) {
    const fault = error instanceof z.ZodError ? z.prettifyError(error) : "it is not JSON";
    throw new HttpError(422, `Invalid GitHub App configuration: ${fault}`);
  }
}

/** Throws if GitHub would not create this App for this owner. */
export function settingsFrom({ state }: World, manifest: Manifest, owner: Account): AppSettings {
  const { default_permissions: permissions, default_events: events } = manifest;
  const settings = { permissions, events, public: manifest.public, ownerId: owner.id };
  validateSettings(state, settings);
  return settings;
}

/** Registers the App with no installations, and returns the code to exchange for its keys. */
export function register(world: World, manifest: Manifest, owner: Account): string {
  const value = randomHex(40);
  world.state.app = settingsFrom(world, manifest, owner);
  world.registration = { manifest, code: { value, expiresAt: Date.now() + CODE_LIFETIME_MS } };
  world.appUrl = manifest.url;
  world.webhookUrl = manifest.hook_attributes.url;
  world.state.installations = [];
  world.save();
  return value;
}

export function redeemCode({ registration }: World, value: string): Registration {
  if (registration?.code?.value !== value || registration.code.expiresAt < Date.now())
    throw new HttpError(404, "Not Found");
  registration.code = undefined;
  return registration;
}
