import { useId } from "react";

export interface Choice<Value> {
  value: Value;
  label: string;
  hint: string;
}

interface ChoicesProps<Value> {
  choices: Choice<Value>[];
  value: Value;
  onChange(value: Value): void;
}

export function labelOf<Value>(choices: Choice<Value>[], value: Value): string {
  return choices.find((choice) => choice.value === value)?.label ?? `${value}`;
}

/** Radio buttons, named by the `PolicyRow` around them. */
export function Choices<Value>({ choices, value, onChange }: ChoicesProps<Value>) {
  const group = useId();
  return (
    <div className="flex flex-col gap-2">
      {choices.map((choice, index) => (
        <div key={choice.label}>
          <label className="flex w-fit cursor-pointer items-center gap-2 font-medium">
            <input
              type="radio"
              name={group}
              aria-describedby={`${group}-${index}`}
              checked={choice.value === value}
              onChange={() => onChange(choice.value)}
            />
            {choice.label}
          </label>
          <p id={`${group}-${index}`} className="ml-6 text-muted text-xs">
            {choice.hint}
          </p>
        </div>
      ))}
    </div>
  );
}
