import { Notice } from "@/app/_components/notices.tsx";

export function BranchWarning({ gitRef, defaultBranch }: { gitRef: string; defaultBranch: string }) {
  if (gitRef === defaultBranch) return null;
  return (
    <Notice tone="neutral">
      A fact has one wording on all branches. Fitted to code that only <code>{gitRef}</code> has, it is withheld on{" "}
      <code>{defaultBranch}</code> until that code is merged. If that may never happen, correct it after the merge
      instead.
    </Notice>
  );
}
