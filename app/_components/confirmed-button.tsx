"use client";

import { type ReactNode, type Ref, useId, useRef } from "react";

interface Confirmation {
  question: string;
  consequence: string;
  /** What to see to before going ahead. */
  warning?: ReactNode;
  /** The label of the button that goes ahead. */
  answer: string;
  onConfirm(): void;
}

type ConfirmedButtonProps = Confirmation & { disabled?: boolean; children: ReactNode };

/** A button for what cannot be undone: it asks first. */
export function ConfirmedButton({ disabled, children, ...confirmation }: ConfirmedButtonProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const ask = () => disabled || dialog.current?.showModal();
  return (
    <>
      {/* Not `disabled`, or the dialog could not give the focus back as it closes. */}
      <button type="button" className="button button-danger" aria-disabled={disabled} onClick={ask}>
        {children}
      </button>
      <ConfirmDialog ref={dialog} {...confirmation} />
    </>
  );
}

interface ConfirmDialogProps extends Confirmation {
  ref: Ref<HTMLDialogElement>;
  /** Enter goes ahead, for a step that is taken many times in a row. */
  answerIsDefault?: boolean;
}

export function ConfirmDialog({ ref, answerIsDefault, ...confirmation }: ConfirmDialogProps) {
  const { question, consequence, warning, answer, onConfirm } = confirmation;
  const titleId = useId();
  return (
    <dialog ref={ref} aria-labelledby={titleId} className="dialog w-96">
      <h2 id={titleId} className="wrap-anywhere font-semibold text-base">
        {question}
      </h2>
      <p className="my-3 text-muted">{consequence}</p>
      <div className="mb-3 flex flex-col gap-3 empty:hidden">{warning}</div>
      <form method="dialog" className="flex justify-end gap-2">
        <button type="submit" className="button">
          Cancel
        </button>
        <button
          // React's own `autoFocus` acts on mounting, and not when the dialog opens.
          ref={(button) => void button?.toggleAttribute("autofocus", answerIsDefault === true)}
          type="submit"
          className="button button-danger"
          onClick={onConfirm}
        >
          {answer}
        </button>
      </form>
    </dialog>
  );
}
