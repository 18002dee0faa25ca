import { CheckCircleIcon, ClockIcon, PencilIcon, QuestionIcon, QuoteIcon, XCircleIcon } from "@primer/octicons-react";
import type { ComponentType } from "react";
import { type Verdict, verdicts } from "@/lib/domain/citation.ts";
import type { MemoryView } from "@/lib/domain/memory.ts";
import { capitalize } from "../_lib/format.ts";
import { type Tone, toneColors } from "./notices.tsx";
import { StoredText } from "./stored-text.tsx";

export const verdictLooks: Record<Verdict, { Icon: ComponentType<{ size?: number }>; tone: Tone; meaning: string }> = {
  verified: {
    Icon: CheckCircleIcon,
    tone: "success",
    meaning: "The cited code and the names in the sentence still stand, so agents get this fact.",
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

export type VerdictCounts = Partial<Record<Verdict, number>>;

export function totalOf(counts: VerdictCounts | null): number {
  return Object.values(counts ?? {}).reduce((sum, count) => sum + count, 0);
}

/** Shares of verdicts, side by side. With `scale`, the bar is as long as their total is of that. */
export function VerdictBar({ counts, scale }: { counts: VerdictCounts; scale?: number }) {
  const present = verdicts.filter((verdict) => counts[verdict]);
  return (
    <span
      role="img"
      aria-label={present.map((verdict) => `${counts[verdict]} ${verdict}`).join(", ")}
      className="flex h-2 min-w-2 gap-px overflow-hidden rounded-full"
      style={{ width: `${(100 * totalOf(counts)) / (scale ?? totalOf(counts))}%` }}
    >
      {present.map((verdict) => (
        <span
          key={verdict}
          title={`${counts[verdict]} ${verdict}`}
          className={`min-w-0.5 bg-current ${iconColors[verdictLooks[verdict].tone]}`}
          style={{ flexGrow: counts[verdict] }}
        />
      ))}
    </span>
  );
}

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

/** Nothing where the verdict says it all. */
export function VerdictReason({ memory: { verification, verificationReason } }: { memory: MemoryView }) {
  if (!verificationReason || !["verified", "edited", "stale"].includes(verification)) return null;
  return <StoredText text={`${capitalize(verificationReason)}.`} />;
}
