import type { MemoryView } from "@/lib/domain/memory.ts";
import { MemorySource } from "../_components/memory-source.tsx";
import { Label } from "../_components/notices.tsx";
import { StoredText } from "../_components/stored-text.tsx";
import { capitalize, describeUse, formatDate } from "../_lib/format.ts";
import { EntityLabel } from "../_shared-settings/entity-icon.tsx";
import { type Inspected, keyOfEntity } from "./inspected.ts";

interface PreferenceDetailsProps {
  memory: MemoryView;
  billing: Inspected["billing"];
  isOff: boolean;
}

function whyNotRecalled({ memory, billing, isOff }: PreferenceDetailsProps): string | undefined {
  if (memory.holdsSecret) return "it holds a credential. Edit that out, and revoke it if it is real";
  if (memory.state === "suggested") return "it waits for your approval";
  if (memory.state === "superseded") return "a newer preference replaces it";
  if (memory.state === "hidden") return "your agents voted it down";
  if (isOff) return "preferences are off";
  if (!billing || keyOfEntity(billing.active) === keyOfEntity(memory.billingEntity)) return undefined;
  if (!billing.active) return "you have no default billing entity";
  return `it belongs to ${memory.billingEntity.login}, and your active entity is ${billing.active.login}`;
}

export function PreferenceDetails(props: PreferenceDetailsProps) {
  const { memory } = props;
  const withheld = whyNotRecalled(props);
  const quotes = memory.citations.flatMap((citation) => (citation.type === "text" ? citation.text : []));
  return (
    <div className="wrap-anywhere flex min-w-0 grow flex-col gap-1">
      <p className="font-semibold text-base">
        <StoredText text={memory.fact} />
      </p>
      {quotes.map((quote) => (
        <blockquote key={quote} className="border-l-4 pl-2 text-muted">
          <StoredText text={quote} />
        </blockquote>
      ))}
      {memory.reason && (
        <p className="text-muted">
          Reason: <StoredText text={memory.reason} />
        </p>
      )}
      <div className="mt-1 flex flex-wrap items-center gap-x-3 gap-y-1 text-muted text-xs">
        <Label>{memory.subject}</Label>
        {memory.paths.length > 0 && <code>{memory.paths.join(", ")}</code>}
        <span>
          From <MemorySource source={memory.source} />
        </span>
        {memory.usage && (
          <span>
            {capitalize(describeUse(memory.usage.deliveries))}
            {memory.usage.lastDeliveredAt && `, last on ${formatDate(memory.usage.lastDeliveredAt)}`}
          </span>
        )}
        <span>Expires {formatDate(memory.expiresAt)}</span>
        <span>
          Owned by <EntityLabel entity={memory.billingEntity} />
        </span>
      </div>
      {withheld && <p className="font-medium text-attention text-xs">Not recalled: {withheld}.</p>}
    </div>
  );
}
