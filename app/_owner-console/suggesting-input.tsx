import { type ComponentProps, useId } from "react";
import { Input } from "../_components/field.tsx";

type Props = ComponentProps<typeof Input> & { suggestions: string[] };

export function SuggestingInput({ suggestions, ...props }: Props) {
  const id = useId();
  return (
    <>
      <Input {...props} list={id} autoComplete="off" autoCapitalize="none" />
      <datalist id={id}>
        {[...new Set(suggestions)].map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </>
  );
}
