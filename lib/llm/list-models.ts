import { z } from "zod";
import { modelId } from "../domain/model-requests.ts";
import { confinedFetch } from "./confined-fetch.ts";
import { ModelError, type Provider } from "./provider.ts";

const MAX_BYTES = 8 * 1024 * 1024;
const MAX_PAGES = 20;

const modelPage = z.object({
  // Ollama returns null for an empty list.
  data: z.array(z.object({ id: modelId })).nullable(),
  has_more: z.boolean().nullish(),
  last_id: z.string().nullish(),
});

/** The ids of the provider's models, in its own order. The SDK has no call for this. */
export async function listProviderModels(provider: Provider, timeoutMs: number): Promise<string[]> {
  const get = confinedFetch(provider, { timeoutMs, maxBytes: MAX_BYTES });
  const isPaged = provider.provider === "anthropic";
  const url = new URL(`${provider.baseUrl}/models${isPaged ? "?limit=1000" : ""}`);
  const ids = new Set<string>();
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const response = await get(url, { headers: headersFor(provider) });
    const { data: page } = modelPage.safeParse(await response.json().catch(() => null));
    if (!page) {
      throw new ModelError("What answers there is not a list of models. Check the URL, which usually ends in /v1.");
    }
    for (const { id } of page.data ?? []) ids.add(id);
    if (!isPaged || !page.has_more || !page.last_id) return [...ids];
    url.searchParams.set("after_id", page.last_id);
  }
  throw new ModelError(`The provider's list of models does not end after ${MAX_PAGES} pages.`);
}

function headersFor({ provider, apiKey }: Provider): Record<string, string> {
  if (provider === "anthropic") return { "anthropic-version": "2023-06-01", ...(apiKey && { "x-api-key": apiKey }) };
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}
