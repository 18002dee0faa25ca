"use client";

import { useLayoutEffect, useState } from "react";
import { PAGE_VIEWER_HEADER } from "../_lib/page-viewer.ts";
import { openDrafts } from "./draft-store.ts";

/** Adds the header that `requirePageViewer` checks, by wrapping `fetch`, and opens the same person's drafts. */
export function PageViewerHeader({ viewerId }: { viewerId: string }) {
  // A refresh renders the layout for whoever is signed in by then, while the forms keep the first person's input.
  const [loadedFor] = useState(viewerId);
  useLayoutEffect(() => {
    if (loadedFor !== "none") openDrafts(loadedFor);
    const original = window.fetch;
    window.fetch = (input, init) => {
      const headers = new Headers(init?.headers ?? (input instanceof Request ? input.headers : undefined));
      headers.set(PAGE_VIEWER_HEADER, loadedFor);
      return original(input, { ...init, headers });
    };
    return () => {
      window.fetch = original;
    };
  }, [loadedFor]);
  return null;
}
