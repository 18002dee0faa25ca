import type { ReactNode } from "react";

interface ActionFormProps {
  className: string;
  onSubmit(fields: FormData, form: HTMLFormElement): void;
  children: ReactNode;
}

/** A form for `useAction`. It posts, so that a submit before the scripts have loaded puts no field in the address. */
export function ActionForm({ className, onSubmit, children }: ActionFormProps) {
  return (
    <form
      method="post"
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(new FormData(event.currentTarget), event.currentTarget);
      }}
    >
      {children}
    </form>
  );
}
