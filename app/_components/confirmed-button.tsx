"use client";

import { type ReactNode, useId, useRef } from "react";

interface ConfirmedButtonProps {
  question: string;
  consequence: string;
  /** The label of the button that goes ahead. */
  answer: string;
  disabled?: boolean;
  onConfirm(): void;
  children: ReactNode;
}

/** A button for what cannot be undone: it asks first. */
export function ConfirmedButton({
  question,
  consequence,
  answer,
  disabled,
  onConfirm,
  children,
}: ConfirmedButtonProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  return (
    <>
      <button
        type="button"
        className="button button-danger"
        disabled={disabled}
        onClick={() => dialog.current?.showModal()}
      >
        {children}
      </button>
      <dialog ref={dialog} aria-labelledby={titleId} className="dialog w-96">
        <h2 id={titleId} className="wrap-anywhere font-semibold text-base">
          {question}
        </h2>
        <p className="my-3 text-muted">{consequence}</p>
        <form method="dialog" className="flex justify-end gap-2">
          <button type="submit" className="button">
            Cancel
          </button>
          <button type="submit" className="button button-danger" onClick={onConfirm}>
            {answer}
          </button>
        </form>
      </dialog>
    </>
  );
}
