import { CheckCircleIcon, CircleSlashIcon, ClockIcon, XCircleIcon } from "@primer/octicons-react";
import type { Level, Part } from "@/lib/domain/policy.ts";
import { capitalize } from "../_lib/format.ts";

const effects = {
  allows: { Icon: CheckCircleIcon, color: "text-success" },
  blocks: { Icon: XCircleIcon, color: "text-danger" },
  overridden: { Icon: CircleSlashIcon, color: "text-muted" },
  waits: { Icon: ClockIcon, color: "text-attention" },
};

// A surface's name already says what it is.
const levelNames: Record<Level, string> = {
  enterprise: "Enterprise",
  organization: "Organization",
  repository: "Repository",
  user: "Person",
  surface: "",
};

/** Each policy level's contribution to a decision, highest first. */
export function RulingParts({ parts }: { parts: Part[] }) {
  return (
    <ol className="box divide-y">
      {parts.map(({ level, name, choice, effect }) => {
        const { Icon, color } = effects[effect];
        // Logins have no spaces. "Another organization of theirs" says what it is.
        const isNamed = !name.includes(" ");
        return (
          <li key={`${level} ${name} ${choice}`} className="flex items-start justify-between gap-3 px-3 py-2">
            <span className="wrap-anywhere">
              {isNamed && levelNames[level]} <strong>{isNamed ? name : capitalize(name)}</strong>: {choice}
            </span>
            <span className={`flex shrink-0 items-center gap-1 font-medium ${color}`}>
              <Icon />
              {capitalize(effect)}
            </span>
          </li>
        );
      })}
    </ol>
  );
}
