import type { ModelProvider } from "@/lib/domain/model-requests.ts";
import { Input } from "../../_components/field.tsx";
import { type Choice, Choices } from "../../_shared-policy-forms/choices.tsx";

export interface Connection {
  provider: ModelProvider;
  baseUrl: string;
  apiKey: string;
}

interface Props {
  connection: Connection;
  keyIsSavedFor: Omit<Connection, "apiKey"> | undefined;
  onChange(connection: Connection): void;
}

const providers: Choice<ModelProvider>[] = [
  {
    value: "openai-compatible",
    label: "OpenAI-compatible",
    hint: "OpenAI, or a server that speaks its format, such as Ollama, llama.cpp or vLLM.",
  },
  { value: "anthropic", label: "Anthropic", hint: "Anthropic's API, or a proxy in front of it." },
];

const usualUrls: Record<ModelProvider, string> = { anthropic: "https://api.anthropic.com/v1", "openai-compatible": "" };

export function ConnectionFields({ connection, keyIsSavedFor: saved, onChange }: Props) {
  const { provider, baseUrl, apiKey } = connection;
  const isTyped = baseUrl !== "" && baseUrl !== usualUrls[provider];

  function keyHint(): string {
    if (!saved) return "A local server may need none. It is stored encrypted, and never shown again.";
    return saved.provider === provider && saved.baseUrl === baseUrl.trim().replace(/(?<!\/)\/+$/, "")
      ? "A key is saved. Leave this empty to keep it."
      : "The saved key is for another provider or URL, and is not sent to this one.";
  }

  return (
    <>
      <fieldset className="min-w-0">
        <legend className="mb-2 font-semibold">Provider</legend>
        <Choices
          choices={providers}
          value={provider}
          onChange={(next) => onChange({ apiKey, provider: next, baseUrl: isTyped ? baseUrl : usualUrls[next] })}
        />
      </fieldset>
      <Input
        label="URL"
        hint="As Ibid's server reaches it, such as http://localhost:11434/v1."
        inputMode="url"
        autoComplete="off"
        autoCapitalize="none"
        spellCheck={false}
        value={baseUrl}
        onChange={(event) => onChange({ ...connection, baseUrl: event.target.value })}
      />
      <Input
        label="Key"
        hint={keyHint()}
        type="password"
        // Browsers ignore "off" here, and would fill in a saved password, to be sent to the provider.
        autoComplete="new-password"
        value={apiKey}
        onChange={(event) => onChange({ ...connection, apiKey: event.target.value })}
      />
    </>
  );
}
