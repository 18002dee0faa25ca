"use client";

import { useEffect, useRef } from "react";
import { SESSION_ENDED, signInPath } from "../_lib/links.ts";
import { recentAction } from "./last-action.ts";
import { Notice } from "./notice.tsx";
import { StoredText } from "./stored-text.tsx";

const JUST_NOW_MS = 3000;

export function ErrorNotice({ message }: { message: string | undefined }) {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // An error that a page loads with must not move it.
    if (message && recentAction(JUST_NOW_MS)) ref.current?.scrollIntoView({ block: "nearest" });
  }, [message]);
  if (!message) return null;
  return (
    <Notice ref={ref} tone="danger" role="alert">
      <StoredText text={message} />{" "}
      {message === SESSION_ENDED && (
        <a className="link" href={signInPath(location.pathname + location.search) + location.hash}>
          Sign in again
        </a>
      )}
    </Notice>
  );
}
