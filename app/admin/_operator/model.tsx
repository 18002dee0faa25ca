import { Notice } from "../../_components/notices.tsx";
import { formatTime } from "../../_lib/format.ts";
import { operations, type ResultOf } from "../../_lib/runtime.ts";
import type { Visit } from "../../_shared-settings/console-page.tsx";
import { Section } from "../../_shared-settings/settings-shell.tsx";
import { ModelForm } from "./model-form.tsx";

const DESCRIPTION =
  "Optional. A model judges and words the rules in review comments, and re-checks facts whose code has changed. Its wording is only ever a suggestion. It is sent nothing from an organization until an owner allows it in that organization's policy.";

export async function model({ actor }: Visit) {
  const status = await operations().getModel(actor);
  return (
    <Section title="Model" description={DESCRIPTION}>
      <ModelStatus {...status} />
      <ModelForm status={status} />
    </Section>
  );
}

function ModelStatus({ choice, lastCall, restsUntil }: ResultOf<"getModel">) {
  if (!choice) return <Notice tone="neutral">No model is chosen. Ibid learns with its built-in rules alone.</Notice>;
  return (
    <Notice tone={lastCall ? (lastCall.problem ? "attention" : "success") : "neutral"}>
      <p>
        Ibid uses <strong className="font-semibold">{choice.model}</strong> at {choice.baseUrl}.
      </p>
      <p>
        {lastCall
          ? `The last call on this server, at ${formatTime(lastCall.at)}, ${lastCall.problem ? `failed. ${lastCall.problem}` : "worked."}`
          : "This server has not called it yet."}
      </p>
      {restsUntil && (
        <p>Calls are paused until {formatTime(restsUntil)}, or until you save. The built-in rules carry on.</p>
      )}
    </Notice>
  );
}
