"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState, useTransition } from "react";
import { keepFocus } from "./keep-focus.ts";
import { forgetAction, hasChangedAnything } from "./last-action.ts";

/** The page's content. Back and Forward load it again, since the router and the browser would show it as it was. */
export function Main({ children }: { children: ReactNode }) {
  const router = useRouter();
  const [isLoading, startTransition] = useTransition();
  const [isOutdated, setOutdated] = useState(false);
  useEffect(keepFocus, []);
  useEffect(() => {
    const listening = new AbortController();
    function onTraversal({ state }: PopStateEvent): void {
      // A jump to an anchor has no state.
      if (!state) return;
      forgetAction();
      // After the router's own listener, which would cancel the refresh.
      setTimeout(() => {
        setOutdated(hasChangedAnything());
        startTransition(router.refresh);
      });
    }
    // What was said of the last action belongs to the page that it was taken on.
    document.addEventListener("click", ({ target }) => (target as Element).closest("a") && forgetAction(), listening);
    window.addEventListener("popstate", onTraversal, listening);
    window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload(), listening);
    return () => listening.abort();
  }, [router]);
  return (
    <main
      id="content"
      tabIndex={-1}
      aria-busy={isLoading}
      className={`mx-auto flex max-w-6xl flex-col gap-4 px-4 py-6 ${isLoading && isOutdated ? "invisible" : ""}`}
    >
      {children}
    </main>
  );
}
