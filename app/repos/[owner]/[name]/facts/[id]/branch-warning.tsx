import { Notice } from "@/app/_components/notices.tsx";

export function BranchWarning({ gitRef, defaultBranch }: { gitRef: string; defaultBranch: string }) {
  if (gitRef === defaultBranch) return null;
  return (
    <Notice tone="neutral">
      If you fit this fact to code that only <code>{gitRef}</code> has, <code>{defaultBranch}</code> keeps the present
      wording until that code is merged.
    </Notice>
  );
}
