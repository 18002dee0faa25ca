"use client";

import type { SetupField } from "@/lib/domain/setup.ts";
import type { Setup } from "@/lib/operations/system/setup.ts";
import { ActionForm } from "../_components/action-form.tsx";
import { Input, Select } from "../_components/field.tsx";
import { ErrorNotice, Notice } from "../_components/notices.tsx";
import { useAction } from "../_components/use-action.ts";
import { usePublicAddress } from "../_components/use-public-address.ts";
import { beginSetupAction } from "./actions.ts";

type AppFormProps = Awaited<ReturnType<Setup["open"]>> & { token: string; publicUrl: string };

/** Posts the manifest from the browser, where the operator is signed in to GitHub. */
function postToGitHub({ url, manifest }: { url: string; manifest: string }): void {
  const form = Object.assign(document.createElement("form"), { method: "post", action: url, hidden: true });
  form.append(Object.assign(document.createElement("input"), { name: "manifest", value: manifest }));
  document.body.appendChild(form).submit();
}

export function AppForm({ token, publicUrl, ...start }: AppFormProps) {
  const { run, pending, error } = useAction();
  usePublicAddress(publicUrl);
  const fields: Record<Exclude<SetupField, "Visibility">, { hint: string; value?: string; setBy?: string | false }> = {
    "GitHub address": {
      hint: "https://github.com, your Enterprise Server, or https://NAME.ghe.com.",
      value: start.githubUrl,
      setBy: start.githubUrlIsSet && "GITHUB_URL",
    },
    Organization: { hint: "It owns the App, and you must be one of its owners. Leave it empty for your own account." },
    "App name": { hint: "It signs Ibid's comments. GitHub lets you change it if it is taken.", value: "Ibid" },
    Operators: {
      hint: "Your login on GitHub, and anyone else who looks after this server. Operators get /admin.",
      value: start.operators.join(", "),
      setBy: start.operators.length > 0 && "IBID_OPERATORS",
    },
    "Other accounts to serve": {
      hint: "More organizations or people, separated by commas. Ibid serves these and the owner, and ignores anyone else who installs the App.",
      value: start.allowedAccounts?.join(", "),
      setBy: start.allowedAccounts && "IBID_ALLOWED_ACCOUNTS",
    },
    "Webhook URL": { hint: "GitHub must be able to reach it. Change it only for a tunnel.", value: start.webhookUrl },
  };
  return (
    <>
      <h1 className="font-semibold text-2xl">Create Ibid's GitHub App</h1>
      <p>
        GitHub will ask you to confirm. The App reads code, issues, members and merge queues, and writes checks and pull
        request comments. Its keys come back to this server, which stores them encrypted.
      </p>
      {start.isLocal && (
        <Notice tone="attention">
          GitHub cannot reach {publicUrl}. For a team, put Ibid behind an HTTPS proxy and start it again with{" "}
          <code>IBID_PUBLIC_URL</code> set to that address. To try it from this machine, run a tunnel to it and give the
          tunnel's address as the Webhook URL. Or run <code>npm run demo</code>, which needs no GitHub.
        </Notice>
      )}
      <ActionForm
        className="flex flex-col gap-4"
        onSubmit={(entered) => run(() => beginSetupAction(token, Object.fromEntries(entered)), postToGitHub)}
      >
        {Object.entries(fields).map(([label, { hint, value, setBy }]) => (
          <Input
            key={label}
            label={label}
            hint={setBy ? `Set by ${setBy}.` : hint}
            className="read-only:bg-subtle"
            name={label}
            defaultValue={value}
            readOnly={Boolean(setBy)}
            autoCapitalize="none"
            spellCheck={false}
          />
        ))}
        <Select
          label="Visibility"
          name="Visibility"
          hint="Anyone can install a public App, but only the served accounts' members, collaborators and enterprise owners, and the operators, can sign in. With a private App, GitHub lets only the organization's members sign in, or only you if you own it."
        >
          <option value="public">Public, for the served accounts</option>
          <option value="private">Private, for its owner alone</option>
        </Select>
        <p className="text-muted text-xs">
          Enterprise Managed Users cannot make a public App. Choose private for one organization. For several, create
          the App by hand in the enterprise's settings, as <code>docs/getting-started/setup.md</code> describes.
        </p>
        <ErrorNotice message={error} />
        <button type="submit" className="button button-primary self-start" disabled={pending}>
          Continue on GitHub
        </button>
      </ActionForm>
    </>
  );
}
