"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";

/** Loads the page's content again, for as long as it is shown. What was typed or ticked stays. */
export function AutoRefresh({ everyMs }: { everyMs: number }) {
  const router = useRouter();
  useEffect(() => {
    const timer = setInterval(() => document.hidden || router.refresh(), everyMs);
    return () => clearInterval(timer);
  }, [router, everyMs]);
  return null;
}
