import { type ComponentProps, type ReactNode, useId } from "react";

type Labelled<Props> = Props & { label: string; hint?: string };
type RenderControl = (control: { id: string; "aria-describedby"?: string }) => ReactNode;

/** A label above its control, and a hint below. */
export function Field({ label, hint, children }: Labelled<{ children: RenderControl }>) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="flex flex-col gap-1">
      <label htmlFor={id} className="font-semibold">
        {label}
      </label>
      {children({ id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Input({ label, hint, className = "", ...props }: Labelled<ComponentProps<"input">>) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <input {...control} {...props} className={`control w-full ${className}`} />}
    </Field>
  );
}

export function TextArea({ label, hint, className = "", ...props }: Labelled<ComponentProps<"textarea">>) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <textarea {...control} {...props} className={`control w-full ${className}`} />}
    </Field>
  );
}

export function Select({ label, hint, className = "", ...props }: Labelled<ComponentProps<"select">>) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <select {...control} {...props} className={`control w-full ${className}`} />}
    </Field>
  );
}
