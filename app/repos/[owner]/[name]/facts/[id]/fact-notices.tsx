import { Notice } from "@/app/_components/notices.tsx";
import { stateNames } from "@/app/_lib/format.ts";
import type { MemoryView } from "@/lib/domain/memory.ts";

const explanations = {
  suggested: "This fact is new, or a suggestion. Agents do not get it until it is approved, whatever the code says.",
  hidden: "This fact was voted down. Agents do not get it until it is restored, whatever the code says.",
  superseded: "Another fact has replaced this one on the default branch.",
};

export function StateNotice({ memory: { state, holdsSecret } }: { memory: MemoryView }) {
  if (state === "active") return null;
  return (
    <Notice tone={holdsSecret ? "danger" : "attention"}>
      <strong>{stateNames[state]}.</strong>{" "}
      {holdsSecret
        ? "This fact holds a credential, so agents do not get it. Edit that out, and revoke it if it is real."
        : explanations[state]}
    </Notice>
  );
}

export function BranchWarning({ gitRef, defaultBranch }: { gitRef: string; defaultBranch: string }) {
  if (gitRef === defaultBranch) return null;
  return (
    <Notice tone="neutral">
      If you fit this fact to code that only <code>{gitRef}</code> has, <code>{defaultBranch}</code> keeps the present
      wording until that code is merged.
    </Notice>
  );
}
