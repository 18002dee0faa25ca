import { LockIcon } from "@primer/octicons-react";
import { type ReactNode, useId } from "react";
import { Notice } from "../_components/notices.tsx";

interface PolicyRowProps {
  title: string;
  description: string;
  /** The effective value after all policy levels are applied. Unsaved edits do not change it. */
  effective: string;
  lockedBy?: { level: string; name: string } | null;
  children?: ReactNode;
}

/** One setting. A lock leaves its controls working, since the choice is kept for when the lock is lifted. */
export function PolicyRow({ title, description, effective, lockedBy, children }: PolicyRowProps) {
  const id = useId();
  return (
    <fieldset aria-labelledby={id} className="flex min-w-0 flex-col gap-3 p-4">
      <div className="flex flex-col gap-1">
        <div className="flex flex-wrap items-baseline justify-between gap-x-4 gap-y-1">
          <h3 id={id} className="font-semibold text-base">
            {title}
          </h3>
          <p className="wrap-anywhere rounded-xl border bg-subtle px-2 text-xs leading-5">
            In effect: <strong className="font-semibold">{effective}</strong>
          </p>
        </div>
        <p className="text-muted">{description}</p>
      </div>
      {lockedBy && (
        <Notice tone="attention">
          <LockIcon className="mr-2 inline align-text-bottom" />
          Locked by the {lockedBy.level} <strong className="font-semibold">{lockedBy.name}</strong>, whose owners can
          change that. Your choice below is kept, and applies again once they do.
        </Notice>
      )}
      {children}
    </fieldset>
  );
}
