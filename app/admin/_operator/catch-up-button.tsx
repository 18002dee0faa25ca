"use client";

import { useState } from "react";
import { AutoRefresh } from "../../_components/auto-refresh.tsx";
import { ErrorNotice } from "../../_components/notices.tsx";
import { useAction } from "../../_components/use-action.ts";
import { startCatchUpAction } from "../../_lib/actions.ts";

const REFRESH_MS = 2000;

export function CatchUpButton({ running }: { running: boolean }) {
  const { run, pending, error, refresh } = useAction();
  const [asked, setAsked] = useState(false);

  const start = () =>
    run(startCatchUpAction, () => {
      setAsked(true);
      refresh();
    });
  return (
    <>
      {running && <AutoRefresh everyMs={REFRESH_MS} />}
      <ErrorNotice message={error} />
      <div className="flex flex-wrap items-center gap-3">
        <button type="button" className="button" disabled={pending} onClick={start}>
          Catch up now
        </button>
        <p role="status" className="text-muted">
          {running || pending ? "Comparing with GitHub…" : asked && "Asked. Each installation shows when it caught up."}
        </p>
      </div>
    </>
  );
}
