"use client";

import { useEffect, useState } from "react";
import type { Kind } from "@/lib/domain/policy.ts";
import type { ScopeKey } from "@/lib/operations/repositories/open-scope.ts";
import type { ExportView } from "@/lib/operations/transfer/export.ts";
import { Notice } from "../_components/notices.tsx";
import { listExportsAction } from "../_lib/actions.ts";
import { ExportList } from "./export-list.tsx";

/** For a delete's dialog: the viewer's exports that would lose what it deletes. */
export function WaitingExports({ scope, kind, user }: { scope: ScopeKey; kind: Kind; user?: string }) {
  const [jobs, setJobs] = useState<ExportView[] | "unknown">([]);
  // The parent makes a new object at each render.
  const scopeJson = JSON.stringify(scope);
  useEffect(() => {
    listExportsAction(JSON.parse(scopeJson), { kind, user }).then(
      ({ value }) => setJobs(value ?? "unknown"),
      () => setJobs("unknown"),
    );
  }, [scopeJson, kind, user]);

  if (jobs === "unknown") {
    return (
      <Notice tone="attention" role="alert">
        Your exports could not be listed. If one is waiting, download it first: what you delete leaves it too.
      </Notice>
    );
  }
  if (jobs.length === 0) return null;
  return (
    <>
      <Notice tone="attention" role="alert">
        <strong>
          {jobs.length === 1 ? "An export is waiting. Download it" : "Exports are waiting. Download them"} first.
        </strong>{" "}
        What you delete leaves every export too.
      </Notice>
      <ExportList label="Waiting exports" jobs={jobs} />
    </>
  );
}
