"use client";

import { useRouter } from "next/navigation";
import { ActionForm } from "@/app/_components/action-form.tsx";
import { ErrorNotice } from "@/app/_components/notices.tsx";
import { useAction } from "@/app/_components/use-action.ts";
import { startBackfillAction } from "@/app/_lib/actions.ts";
import { formatDate, plural } from "@/app/_lib/format.ts";
import type { BackfillView } from "@/lib/domain/learning.ts";
import { limits } from "@/lib/domain/limits.ts";

export function BackfillPanel({ repository, backfill }: { repository: string; backfill: BackfillView }) {
  const { run, pending, error } = useAction();
  const router = useRouter();
  const { state, wanted, done, total, suggested, startedAt } = backfill;
  const underWay = `Under way: ${plural(done, "merged pull request")} read.`;
  const summary = {
    none: "They have not been read yet.",
    running: underWay,
    paused: underWay,
    done: `Last read on ${formatDate(startedAt ?? "")}: ${plural(done, "merged pull request")}, ${plural(suggested, "new suggestion")}.`,
    failed: `GitHub kept failing after ${done} of ${total ?? wanted}. It goes on from there when you resume it.`,
  }[state];
  const start = (fields: FormData) =>
    run(() => startBackfillAction(repository, { pulls: Number(fields.get("pulls")) }), router.refresh);
  return (
    <section aria-labelledby="past-reviews" className="box flex flex-col gap-3 px-4 py-3">
      <div>
        <h2 id="past-reviews" className="font-semibold text-base">
          Past reviews
        </h2>
        <p className="text-muted">{summary}</p>
      </div>
      <ActionForm onSubmit={start} className="flex flex-wrap items-center gap-2">
        <label className="flex items-center gap-2">
          Merged pull requests
          <input
            className="control w-24"
            name="pulls"
            type="number"
            required
            min={1}
            max={limits.backfilledPulls}
            defaultValue={wanted}
          />
        </label>
        <button type="submit" className="button" disabled={pending || state === "running" || state === "paused"}>
          {state === "failed" ? "Resume" : "Read past reviews"}
        </button>
      </ActionForm>
      <ErrorNotice message={error} />
    </section>
  );
}
