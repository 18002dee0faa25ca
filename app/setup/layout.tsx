import type { ReactNode } from "react";

/** The URL contains the set-up token, which must not reach GitHub in the Referer header. */
export const metadata = { referrer: "strict-origin" };

export default function SetupLayout({ children }: { children: ReactNode }) {
  return <div className="mx-auto flex w-full max-w-2xl flex-col gap-4">{children}</div>;
}
