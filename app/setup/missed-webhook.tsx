"use client";

import { useState } from "react";
import { ErrorNotice, Notice } from "../_components/notices.tsx";
import { useAction } from "../_components/use-action.ts";
import { resendWebhooksAction } from "./actions.ts";

interface MissedWebhookProps {
  code: number;
  status: string;
  url: string | undefined;
  settingsUrl: string;
}

function advice(code: number): string {
  if (code === 401)
    return "Either a proxy asks for a sign-in on that path, or GitHub has another webhook secret. Sending again sets the secret.";
  if (code >= 300 && code < 400)
    return "GitHub follows no redirect. Give it the final address, which ends in /api/github/webhooks, with https if the proxy insists on that.";
  if (code > 0 && code < 500)
    return "Something other than this server answers there. Check the path, and where the proxy or tunnel sends it.";
  return "Check that the name resolves from outside, that its certificate is valid, and that the firewall lets GitHub in. Behind a proxy on another machine or in a container, start Ibid with HOST=0.0.0.0. If this machine takes no connections from outside, run a tunnel to it: only the webhook's path has to be reachable.";
}

export function MissedWebhook({ code, status, url, settingsUrl }: MissedWebhookProps) {
  const { run, pending, error } = useAction();
  const [asked, setAsked] = useState(false);
  const resend = () => run(resendWebhooksAction, () => setAsked(true));
  return (
    <>
      <Notice tone="attention" role="status">
        GitHub's webhook did not reach Ibid at {url}. GitHub says: {status}
        {code > 0 && !status.includes(`${code}`) && ` (${code})`}.
      </Notice>
      <p>{advice(code)}</p>
      <p>
        You can change the webhook URL in{" "}
        <a className="link" href={settingsUrl}>
          the App's settings
        </a>
        .
      </p>
      <ErrorNotice message={error} />
      <div className="flex flex-wrap items-center gap-3">
        <button type="button" className="button" disabled={pending} onClick={resend}>
          Send it again
        </button>
        {asked && <span className="text-muted">GitHub was asked. This page shows what comes of it.</span>}
      </div>
    </>
  );
}
