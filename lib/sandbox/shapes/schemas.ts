import type { components as RestComponents } from "@octokit/openapi-types";
import type { components as WebhookComponents } from "@octokit/openapi-webhooks-types";

/** A deep `Partial`. It stops a misnamed or mistyped field; the tests find a required one that is missing. */
type DeepPartial<T> = T extends (infer Item)[]
  ? DeepPartial<Item>[]
  : T extends object
    ? { [K in keyof T]?: DeepPartial<T[K]> }
    : T;

type RestSchemas = RestComponents["schemas"];
type WebhookSchemas = WebhookComponents["schemas"];

export type Rest<Name extends keyof RestSchemas> = DeepPartial<RestSchemas[Name]>;
export type Hook<Name extends keyof WebhookSchemas> = DeepPartial<WebhookSchemas[Name]>;
