import { type ReactNode, useId } from "react";

interface FieldProps {
  label: string;
  hint?: string;
  children(control: { id: string; "aria-describedby"?: string; className: string }): ReactNode;
}

/** A label above its control, and a hint below. */
export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="flex flex-col gap-1">
      <label htmlFor={id} className="font-semibold">
        {label}
      </label>
      {children({ id, "aria-describedby": hintId, className: "control w-full" })}
      {hint && (
        <p id={hintId} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}
