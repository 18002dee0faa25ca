import { DayChart } from "@/app/_components/day-chart.tsx";
import { formatTime, plural } from "@/app/_lib/format.ts";
import type { ResultOf } from "@/app/_lib/runtime.ts";
import type { UsageClient, UsageMoment } from "@/lib/domain/usage.ts";

const momentNames: Record<UsageMoment, string> = {
  start: "At a session's start",
  prompt: "For a prompt",
  file: "On opening a file",
  failure: "After a failed command",
  task: "Asked for a task",
  request: "Asked without a task",
};

const clientNames: Record<UsageClient, string> = {
  "claude-code": "Claude Code",
  vscode: "VS Code",
  "copilot-cli": "Copilot CLI",
  "copilot-cloud": "Copilot cloud agent",
  cursor: "Cursor",
  codex: "Codex",
  gemini: "Gemini CLI",
  opencode: "opencode",
  mcp: "Other MCP clients",
  cli: "Command line",
  api: "API",
};

export function FactUsage({
  memory: { usage },
  usageHistory,
}: Pick<ResultOf<"inspectFact">, "memory" | "usageHistory">) {
  const { days, byMoment, byClient } = usageHistory;
  return (
    <section aria-labelledby="use" className="flex flex-col gap-2">
      <h2 id="use" className="font-semibold text-base">
        Use
      </h2>
      <div className="box flex flex-col gap-3 px-4 py-3">
        <p>
          {usage?.lastDeliveredAt
            ? `Given to agents ${plural(usage.deliveries, "time")}, last on ${formatTime(usage.lastDeliveredAt)}.`
            : "No delivery to an agent has been counted."}
        </p>
        {byMoment.size > 0 && (
          <>
            <DayChart days={days} nouns={["delivery", "deliveries"]} />
            <div className="grid gap-x-8 gap-y-3 sm:grid-cols-2">
              <Breakdown title="When" counts={byMoment} names={momentNames} />
              <Breakdown title="To which client" counts={byClient} names={clientNames} />
            </div>
          </>
        )}
      </div>
    </section>
  );
}

interface BreakdownProps<Key extends string> {
  title: string;
  counts: Map<Key, number>;
  names: Record<Key, string>;
}

function Breakdown<Key extends string>({ title, counts, names }: BreakdownProps<Key>) {
  return (
    <div>
      <h3 className="mb-1 font-semibold text-muted text-xs">{title}</h3>
      <ul>
        {[...counts]
          .sort(([, a], [, b]) => b - a)
          .map(([key, count]) => (
            <li key={key} className="flex justify-between gap-3">
              {names[key]} <span className="tabular-nums">{count.toLocaleString("en-US")}</span>
            </li>
          ))}
      </ul>
    </div>
  );
}
