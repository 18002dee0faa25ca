import type { ReactNode } from "react";

export { ErrorNotice } from "./error-notice.tsx";
export { Notice, type Tone, toneColors } from "./notice.tsx";

/** What a page or a list shows in place of its content: why, and one next step. */
export function EmptyState({ title, level = 2, children }: { title: string; level?: 1 | 2 | 3; children: ReactNode }) {
  const Heading = `h${level}` as const;
  return (
    <div className="mx-auto flex max-w-lg flex-col items-center gap-3 px-4 py-12 text-center">
      <Heading className="font-semibold text-xl">{title}</Heading>
      {children}
    </div>
  );
}

export function Label({ children }: { children: ReactNode }) {
  return (
    <span className="wrap-anywhere rounded-full border px-2 font-medium text-muted text-xs leading-5">{children}</span>
  );
}
