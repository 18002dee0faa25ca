import { type KeyboardEvent, useLayoutEffect, useRef, useState } from "react";
import { ActionForm } from "@/app/_components/action-form.tsx";
import { Input, TextArea } from "@/app/_components/field.tsx";

export interface Answer {
  answer: "holds" | "wrong";
  fact?: string;
  citations?: string;
}

interface AnswerFormProps {
  text: string;
  pending: boolean;
  onAnswer(answer: Answer): void;
  onClose(): void;
}

/** New words say that the old ones are wrong. A new citation alone says that they hold. */
export function AnswerForm({ text, pending, onAnswer, onClose }: AnswerFormProps) {
  const [fact, setFact] = useState(text);
  const [place, setPlace] = useState("");
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, []);

  const isCorrected = fact.trim() !== text.trim();
  const citations = place.trim() || undefined;
  function save(): void {
    if (isCorrected) onAnswer({ answer: "wrong", fact, citations });
    else if (citations) onAnswer({ answer: "holds", citations });
    else onClose();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Escape") onClose();
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    save();
  }

  return (
    <ActionForm onSubmit={save} className="flex flex-col gap-2">
      <TextArea
        ref={field}
        label="Wording"
        rows={2}
        value={fact}
        onChange={(event) => setFact(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <Input
        label="Where the code is now"
        hint="If it moved or is gone, as in src/http.ts:6-9."
        className="font-mono"
        value={place}
        onChange={(event) => setPlace(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="flex flex-wrap items-center gap-2">
        <button type="submit" className="button button-primary" disabled={pending}>
          {isCorrected ? "Save correction" : "It holds there"}
        </button>
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
        <span className="text-muted text-xs">Enter saves, Esc cancels.</span>
      </div>
    </ActionForm>
  );
}
