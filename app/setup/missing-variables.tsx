import { WEBHOOK_PATH } from "@/lib/domain/setup.ts";
import { runtime } from "../_lib/runtime.ts";

const sources: Record<string, string> = {
  APP_ID: "the App ID, at the top of the App's settings",
  PRIVATE_KEY: "a private key generated there (or PRIVATE_KEY_PATH, naming its file)",
  WEBHOOK_SECRET: "the webhook secret that you gave the App",
  GITHUB_CLIENT_ID: "the App's Client ID, for signing in",
  GITHUB_CLIENT_SECRET: "a client secret generated there",
};

export function MissingVariables() {
  const { missing, publicUrl } = runtime();
  return (
    <>
      <p>
        The App needs the webhook URL <code className="wrap-anywhere">{publicUrl + WEBHOOK_PATH}</code> and the callback
        URL <code className="wrap-anywhere">{publicUrl}/api/auth/callback/github</code>. Set these variables and start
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
    </>
  );
}
