import { Notice } from "@/app/_components/notices.tsx";
import { stateNames } from "@/app/_lib/format.ts";
import type { MemoryState } from "@/lib/domain/memory.ts";

const explanations = {
  suggested:
    "This fact is a suggestion, or is new or edited. Agents do not get it until it is approved, whatever the code says.",
  hidden: "This fact was voted down. Agents do not get it until it is restored, whatever the code says.",
  superseded: "Another fact has replaced this one on the default branch.",
};

export function StateNotice({ state }: { state: MemoryState }) {
  if (state === "active") return null;
  return (
    <Notice tone="attention">
      <strong>{stateNames[state]}.</strong> {explanations[state]}
    </Notice>
  );
}
