import { confinedFetch } from "./confined-fetch.ts";
import { ModelError, type Provider } from "./provider.ts";

const MAX_BYTES = 1024 * 1024;
const ANTHROPIC_OUTPUT_TOKENS = 4096;

export interface Prompt {
  system: string;
  user: string;
}

/**
 * Requests a plain-text completion, because many local servers reject structured output. The SDK is imported lazily, so
 * that a server with no model never loads it.
 */
export async function complete(provider: Provider, model: string, prompt: Prompt, timeoutMs: number): Promise<string> {
  // The only way to turn off the SDK's warnings, which it prints to stdout.
  Reflect.set(globalThis, "AI_SDK_LOG_WARNINGS", false);
  const [{ generateText }, connect] = await Promise.all([import("ai"), loadProvider(provider)]);
  try {
    const { text } = await generateText({
      // Pass a model object: given a name, the SDK would call its vendor's gateway.
      model: connect(confinedFetch(provider, { timeoutMs, maxBytes: MAX_BYTES }))(model),
      system: prompt.system,
      prompt: prompt.user,
      // Anthropic requires a limit, and OpenAI's reasoning models reject this parameter.
      maxOutputTokens: provider.provider === "anthropic" ? ANTHROPIC_OUTPUT_TOKENS : undefined,
      maxRetries: 0,
      experimental_telemetry: { isEnabled: false },
    });
    return text;
  } catch (error) {
    if (error instanceof ModelError) throw error;
    // The SDK's errors quote the request and the answer.
    throw new ModelError("What the provider answered is not a completion. Check the provider and the URL.");
  }
}

async function loadProvider({ provider, baseUrl: baseURL, apiKey: key }: Provider) {
  // With an undefined key, the SDK would read one from the environment.
  const apiKey = key ?? "";
  if (provider === "anthropic") {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    return (fetch: typeof globalThis.fetch) => createAnthropic({ baseURL, apiKey, fetch });
  }
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return (fetch: typeof globalThis.fetch) => createOpenAICompatible({ name: provider, baseURL, apiKey, fetch });
}
