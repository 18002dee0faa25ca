import type { Reach } from "@/lib/domain/policy.ts";
import { type Choice, Choices } from "./choices.tsx";
import { NamePicker } from "./name-picker.tsx";
import { describeReach } from "./wording.ts";

interface ReachFieldProps {
  things: "repositories" | "organizations";
  names: string[];
  reach: Reach;
  selected: string[];
  onReach(reach: Reach): void;
  onSelect(selected: string[]): void;
}

export function ReachField({ things, names, reach, selected, onReach, onSelect }: ReachFieldProps) {
  const choice = (value: Reach, hint: string): Choice<Reach> => ({ value, label: describeReach(value, things), hint });
  // Selected comes last, so that its picker is right below it.
  const choices = [
    choice("all", "Also those that are added later. Each can still turn facts off for itself."),
    choice("none", "Facts are neither stored nor recalled. Those already stored are kept."),
    choice("selected", "Only those that you pick. The selection is kept if you choose otherwise."),
  ];
  return (
    <>
      <Choices choices={choices} value={reach} onChange={onReach} />
      {reach === "selected" && <NamePicker things={things} names={names} selected={selected} onChange={onSelect} />}
    </>
  );
}
