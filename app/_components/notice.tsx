import type { ReactNode, Ref } from "react";

export const toneColors = {
  success: "border-(--borderColor-success-muted) bg-(--bgColor-success-muted)",
  attention: "border-(--borderColor-attention-muted) bg-(--bgColor-attention-muted)",
  danger: "border-(--borderColor-danger-muted) bg-(--bgColor-danger-muted)",
  done: "border-(--borderColor-done-muted) bg-(--bgColor-done-muted)",
  neutral: "bg-subtle",
};

export type Tone = keyof typeof toneColors;

interface NoticeProps {
  tone: Tone;
  role?: "alert" | "status";
  ref?: Ref<HTMLDivElement>;
  children: ReactNode;
}

export function Notice({ tone, role, ref, children }: NoticeProps) {
  return (
    <div ref={ref} role={role} className={`wrap-anywhere scroll-my-20 rounded-md border px-4 py-3 ${toneColors[tone]}`}>
      {children}
    </div>
  );
}
