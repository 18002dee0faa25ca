import { useState } from "react";
import { ActionForm } from "@/app/_components/action-form.tsx";
import { Input, TextArea } from "@/app/_components/field.tsx";
import { useRowEditor } from "../use-row-editor.ts";

export interface Answer {
  answer: "holds" | "wrong";
  fact?: string;
  citations?: string;
}

interface AnswerFormProps {
  id: string;
  text: string;
  pending: boolean;
  onAnswer(answer: Answer): void;
  onClose(): void;
}

/** New words say that the old ones are wrong. A new citation alone says that they hold. */
export function AnswerForm({ id, text, pending, onAnswer, onClose }: AnswerFormProps) {
  const [fact, setFact] = useState(text);
  const [place, setPlace] = useState("");
  const { field, onKeyDown } = useRowEditor(onClose);

  const isCorrected = fact.trim() !== text.trim();
  const citations = place.trim() || undefined;
  function save(): void {
    if (isCorrected) onAnswer({ answer: "wrong", fact, citations });
    else if (citations) onAnswer({ answer: "holds", citations });
    else onClose();
  }

  return (
    <ActionForm draft={id} onSubmit={save} className="flex flex-col gap-2">
      <TextArea
        ref={field}
        label="Wording"
        name="fact"
        rows={2}
        value={fact}
        onChange={(event) => setFact(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <Input
        label="Where the code is now"
        name="citations"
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
