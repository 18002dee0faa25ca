import type { components as RestComponents } from "@octokit/openapi-types";
import type { components as WebhookComponents } from "@octokit/openapi-webhooks-types";

/** A deep `Partial`. The sandbox may omit fields, but cannot misname or mistype one. */
type Sketch<T> = T extends (infer Item)[] ? Sketch<Item>[] : T extends object ? { [K in keyof T]?: Sketch<T[K]> } : T;

type RestSchemas = RestComponents["schemas"];
type WebhookSchemas = WebhookComponents["schemas"];

export type Rest<Name extends keyof RestSchemas> = Sketch<RestSchemas[Name]>;
export type Hook<Name extends keyof WebhookSchemas> = Sketch<WebhookSchemas[Name]>;
