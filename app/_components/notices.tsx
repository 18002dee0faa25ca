import type { ReactNode } from "react";

export const toneColors = {
  success: "border-(--borderColor-success-muted) bg-(--bgColor-success-muted)",
  attention: "border-(--borderColor-attention-muted) bg-(--bgColor-attention-muted)",
  danger: "border-(--borderColor-danger-muted) bg-(--bgColor-danger-muted)",
  done: "border-(--borderColor-done-muted) bg-(--bgColor-done-muted)",
  neutral: "bg-subtle",
};

export type Tone = keyof typeof toneColors;

export function Notice({ tone, role, children }: { tone: Tone; role?: "alert" | "status"; children: ReactNode }) {
  return (
    <div role={role} className={`wrap-anywhere rounded-md border px-4 py-3 ${toneColors[tone]}`}>
      {children}
    </div>
  );
}

export function ErrorNotice({ message }: { message: string | undefined }) {
  return message ? (
    <Notice tone="danger" role="alert">
      {message}
    </Notice>
  ) : null;
}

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
