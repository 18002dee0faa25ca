import { Notice } from "../_components/notices.tsx";
import { describeChange } from "../_shared-settings/audit-sentence.ts";
import type { SettingChange } from "./draft-changes.ts";

export function ConflictNotice({ changes }: { changes: SettingChange[] | null }) {
  if (!changes) return null;
  return (
    <Notice tone="attention" role="alert">
      <p>
        <strong className="font-semibold">Not saved: these settings were changed while you were editing.</strong>{" "}
        {changes.length > 0 && `The other save ${changes.map((change) => describeChange(change)).join("; ")}.`}
      </p>
      <p>Your edits are kept on top of it. Check them, and save again.</p>
    </Notice>
  );
}
