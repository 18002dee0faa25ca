import { type ReactNode, useRef } from "react";
import { Notice } from "./notices.tsx";
import { submitFrom } from "./use-action.ts";
import { useTypedText } from "./use-typed-text.ts";

interface ActionFormProps {
  className: string;
  /** Names what the form edits, so that its typed text also outlasts someone else's edit. False keeps no text. */
  draft?: string | false;
  onSubmit(fields: FormData, form: HTMLFormElement): void;
  children: ReactNode;
}

/** A form for `useAction`. It posts, so that a submit before the scripts have loaded puts no field in the address. */
export function ActionForm({ className, draft, onSubmit, children }: ActionFormProps) {
  const ref = useRef<HTMLFormElement>(null);
  const restored = useTypedText(ref, draft);
  return (
    <form
      ref={ref}
      method="post"
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        submitFrom(form, () => onSubmit(new FormData(form), form));
      }}
    >
      {restored && (
        <Notice tone={restored.changedSince.length > 0 ? "attention" : "neutral"}>
          What you typed earlier is back, and is not saved.{" "}
          <button type="button" className="link cursor-pointer" onClick={restored.discard}>
            Discard it
          </button>
          {restored.changedSince.map(([label, text]) => (
            <p key={label} className="mt-1 whitespace-pre-line">
              “{label}” was changed meanwhile. Saving replaces this: “{text}”
            </p>
          ))}
        </Notice>
      )}
      {children}
    </form>
  );
}
