import { CheckCircleIcon, ClockIcon, PencilIcon, QuestionIcon, QuoteIcon, XCircleIcon } from "@primer/octicons-react";
import type { ComponentType } from "react";
import type { Verdict } from "@/lib/domain/citation.ts";
import { capitalize } from "../_lib/format.ts";
import { type Tone, toneColors } from "./notices.tsx";

export const verdictLooks: Record<Verdict, { Icon: ComponentType<{ size?: number }>; tone: Tone; meaning: string }> = {
  verified: {
    Icon: CheckCircleIcon,
    tone: "success",
    meaning:
      "The cited code still stands, so agents get this fact. That shows the evidence, not that the sentence is true.",
  },
  edited: {
    Icon: PencilIcon,
    tone: "attention",
    meaning:
      "The cited code has changed, but not in a way that contradicts the fact. Agents get it with a warning. Confirm it if it still holds.",
  },
  stale: {
    Icon: XCircleIcon,
    tone: "danger",
    meaning:
      "The code no longer supports this fact, so agents do not get it. Edit its text or its citations, or delete it.",
  },
  pending: {
    Icon: ClockIcon,
    tone: "done",
    meaning: "The cited code has not landed on this branch. Agents get the fact once it does.",
  },
  unanchored: {
    Icon: QuoteIcon,
    tone: "neutral",
    meaning: "This fact cites only words, so Ibid cannot check it. Agents get it with that label.",
  },
  unknown: {
    Icon: QuestionIcon,
    tone: "neutral",
    meaning: "The cited code could not be read. Agents get this fact only if they got it when it was last checked.",
  },
};

const iconColors: Record<Tone, string> = {
  success: "text-success",
  attention: "text-attention",
  danger: "text-danger",
  done: "text-done",
  neutral: "text-muted",
};

export function VerdictIcon({ verdict, size }: { verdict: Verdict; size?: number }) {
  const { Icon, tone } = verdictLooks[verdict];
  return (
    <span className={`inline-flex ${iconColors[tone]}`}>
      <Icon size={size} />
    </span>
  );
}

export function VerdictBadge({ verdict }: { verdict: Verdict }) {
  const { tone, meaning } = verdictLooks[verdict];
  return (
    <span
      title={meaning}
      className={`inline-flex shrink-0 items-center gap-1 rounded-full border px-2 font-medium text-xs leading-5 ${toneColors[tone]}`}
    >
      <VerdictIcon verdict={verdict} size={12} />
      {capitalize(verdict)}
    </span>
  );
}
