"use client";

import { useState } from "react";
import { recentAction } from "./last-action.ts";
import { Notice } from "./notice.tsx";

/** For a page that fails to load just after a change, which would otherwise seem to have failed too. */
export function SavedNotice() {
  const [action] = useState(() => recentAction());
  if (!action?.changed) return null;
  return (
    <Notice tone="success" role="status">
      <strong className="font-semibold">Your change was saved.</strong> Only loading the page afterwards failed.
      {action.outcome && <p>{action.outcome.text}</p>}
    </Notice>
  );
}
