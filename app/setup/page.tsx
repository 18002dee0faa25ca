import { redirect } from "next/navigation";
import { Notice } from "../_components/notices.tsx";
import { runtime } from "../_lib/runtime.ts";

export const metadata = { title: "Set up" };

const sources: Record<string, string> = {
  APP_ID: "the App ID, at the top of the App's settings",
  PRIVATE_KEY: "a private key generated there (or PRIVATE_KEY_PATH, naming its file)",
  WEBHOOK_SECRET: "the webhook secret that you gave the App",
  GITHUB_CLIENT_ID: "the App's Client ID, for signing in",
  GITHUB_CLIENT_SECRET: "a client secret generated there",
};

export default function SetupPage() {
  const { missing, publicUrl } = runtime();
  if (missing.length === 0) redirect("/");
  return (
    <div className="mx-auto flex w-full max-w-2xl flex-col gap-4">
      <h1 className="font-semibold text-2xl">Ibid needs a GitHub App</h1>
      <p>
        Create an App on GitHub as <code>docs/setup.md</code> describes, with the webhook URL{" "}
        <code className="wrap-anywhere">{publicUrl}/api/github/webhooks</code> and the callback URL{" "}
        <code className="wrap-anywhere">{publicUrl}/api/auth/callback/github</code>. Then set these variables and start
        Ibid again:
      </p>
      <dl className="box divide-y">
        {missing.map((name) => (
          <div key={name} className="px-4 py-2">
            <dt className="font-mono font-semibold">{name}</dt>
            <dd className="text-muted">{sources[name]}</dd>
          </div>
        ))}
      </dl>
      <Notice tone="neutral">
        To try Ibid without GitHub, run <code>npm run demo</code>.
      </Notice>
    </div>
  );
}
