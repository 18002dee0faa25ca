import { type ComponentProps, useId } from "react";
import { retentionRange } from "@/lib/domain/retention.ts";
import { PolicyRow } from "./policy-row.tsx";

/** Input that is not a number stays in the draft as a string, to be corrected. */
export type TypedDays = number | string | null;

export type WithTypedDays<Settings> = Omit<Settings, "retentionDays"> & { retentionDays: TypedDays };

const DESCRIPTION =
  "How long a fact is kept after its creation or last upvote. A change re-dates nothing: each fact takes the new period at its next upvote.";

const { min, max } = retentionRange;

export function validateRetention(days: TypedDays): string | undefined {
  if (days === null || (typeof days === "number" && days >= min && days <= max)) return undefined;
  return `Retention must be a whole number from ${min} to ${max}, or empty.`;
}

function readDays(text: string): TypedDays {
  return /^[1-9]\d{0,5}$/.test(text) ? Number(text) : text || null;
}

interface RetentionRowProps extends Pick<ComponentProps<typeof PolicyRow>, "effective" | "lockedBy"> {
  value: TypedDays;
  hint: string;
  onChange(value: TypedDays): void;
}

export function RetentionRow({ value, hint, onChange, ...row }: RetentionRowProps) {
  const id = useId();
  const validationError = validateRetention(value);
  return (
    <PolicyRow title="Retention" description={DESCRIPTION} {...row}>
      <div className="flex flex-col gap-1">
        <label htmlFor={id} className="font-semibold">
          Days
        </label>
        <input
          id={id}
          inputMode="numeric"
          placeholder="Not set"
          className="control w-28 aria-invalid:border-danger"
          aria-invalid={Boolean(validationError)}
          aria-describedby={`${id}-hint`}
          value={value ?? ""}
          onChange={(event) => onChange(readDays(event.target.value.trim()))}
        />
        <div id={`${id}-hint`} className="text-xs">
          {validationError && <p className="font-semibold text-danger">{validationError}</p>}
          <p className="text-muted">
            From {min} to {max}. {hint}
          </p>
        </div>
      </div>
    </PolicyRow>
  );
}
