"use client";

import { CheckIcon, CopyIcon } from "@primer/octicons-react";
import { useRef, useState } from "react";

export function CopyableCommand({ command }: { command: string }) {
  const code = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState(false);
  async function copy() {
    try {
      await navigator.clipboard.writeText(command);
      setCopied(true);
      setTimeout(() => setCopied(false), 2000);
    } catch {
      // A page on plain http has no clipboard, so the text is selected for Ctrl+C.
      if (code.current) getSelection()?.selectAllChildren(code.current);
    }
  }
  return (
    <div className="mt-1 flex items-center justify-between gap-2 rounded-md bg-subtle py-1 pr-1 pl-3">
      <code ref={code} className="wrap-anywhere text-xs">
        {command}
      </code>
      <button type="button" className="button px-2" aria-label={`Copy ${command}`} onClick={copy}>
        {copied ? <CheckIcon className="text-success" /> : <CopyIcon className="text-muted" />}
      </button>
      <span aria-live="polite" className="sr-only">
        {copied && "Copied"}
      </span>
    </div>
  );
}
