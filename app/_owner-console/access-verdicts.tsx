import { CheckCircleIcon, XCircleIcon } from "@primer/octicons-react";
import type { ResultOf } from "@/app/_lib/runtime.ts";
import { roleAllows } from "@/lib/domain/access.ts";
import type { Part } from "@/lib/domain/policy.ts";
import { Notice, toneColors } from "../_components/notices.tsx";
import { describeRetention } from "../_shared-policy-forms/wording.ts";
import { RulingParts } from "../_shared-settings/ruling.tsx";

type Explanation = ResultOf<"explainPolicy">;

export function AccessVerdicts({ user, needsBillingEntity, preferences, repository }: Explanation) {
  return (
    <>
      {needsBillingEntity && (
        <Notice tone="attention">
          {user} has several billing entities and no default. Their agents can store nothing, and get no preferences,
          until they choose one in their settings.
        </Notice>
      )}
      {repository && <FactsVerdict user={user} repository={repository} />}
      <Verdict
        subject={`Preferences of ${user}`}
        allowed={preferences.allowed}
        reason={
          describeBlock(preferences.parts) ??
          `Their agents can store and recall preferences${needsBillingEntity ? " once they choose a billing entity" : ""}.`
        }
        parts={preferences.parts}
      />
    </>
  );
}

/** The policy may allow what the person's role on GitHub does not. */
function FactsVerdict({ user, repository }: { user: string; repository: NonNullable<Explanation["repository"]> }) {
  const { name, role, facts, requireApproval, retention } = repository;
  const canRecall = roleAllows(role, "recall");
  const waits = facts.parts.some(({ effect }) => effect === "waits");
  function describeRole(): string {
    if (!canRecall) return `The policy allows facts, but ${user} has no access to this repository on GitHub.`;
    if (!roleAllows(role, "change")) return `With the role ${role}, their agents can recall facts but not store them.`;
    if (waits) return "Their agents can recall facts, and store none until they choose a billing entity.";
    const approval = requireApproval ? "New ones need approval, and are" : "New ones are";
    return `With the role ${role}, their agents can store and recall facts. ${approval} kept for ${describeRetention(retention)}.`;
  }
  return (
    <Verdict
      subject={`Facts in ${name}`}
      allowed={facts.allowed && canRecall}
      recallOnly={waits}
      reason={describeBlock(facts.parts) ?? describeRole()}
      parts={facts.parts}
    />
  );
}

function describeBlock(parts: Part[]): string | undefined {
  const blocker = parts.find(({ effect }) => effect === "blocks");
  if (!blocker) return undefined;
  const { level, name } = blocker;
  if (level === "user") return `${name} has opted out. Only they can change that.`;
  return `Blocked at the ${level} level, by ${name}. One of its ${level === "repository" ? "admins" : "owners"} can change that.`;
}

interface VerdictProps {
  subject: string;
  allowed: boolean;
  recallOnly?: boolean;
  reason: string;
  parts: Part[];
}

function Verdict({ subject, allowed, recallOnly, reason, parts }: VerdictProps) {
  const Icon = allowed ? CheckCircleIcon : XCircleIcon;
  return (
    <section aria-label={subject} className="flex flex-col gap-2">
      <div className={`wrap-anywhere box flex gap-3 px-4 py-3 ${toneColors[allowed ? "success" : "danger"]}`}>
        <Icon size={24} className={`shrink-0 ${allowed ? "text-success" : "text-danger"}`} />
        <div>
          <h3 className="font-semibold text-base">
            {subject}: {allowed ? (recallOnly ? "recall only" : "allowed") : "blocked"}
          </h3>
          <p>{reason}</p>
        </div>
      </div>
      <RulingParts parts={parts} />
    </section>
  );
}
