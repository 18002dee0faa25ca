import { normalize } from "../base/normalize.ts";
import type { Citation } from "./citation.ts";
import { redact } from "./guard/redact.ts";
import { findSecrets } from "./guard/secrets.ts";

// A release can recognize a secret that an earlier one stored.

export interface WrittenFields {
  text: string;
  subject: string;
  reason: string;
  globs: string[];
  citations: Citation[];
  sourceAgent: string | null;
  sourceModel: string | null;
  sourceUrl: string | null;
}

const hasSecret = (text: string | null | undefined) => Boolean(text && findSecrets(normalize(text, "NFKC")).length > 0);

export function holdsSecret(memory: WrittenFields): boolean {
  const { text, subject, reason, globs, citations, sourceAgent, sourceModel, sourceUrl } = memory;
  const quotes = citations.map((citation) => (citation.type === "text" ? citation.text : citation.note));
  return [text, subject, reason, ...globs, ...quotes, sourceAgent, sourceModel, sourceUrl].some(hasSecret);
}

export function maskSecret(text: string): string {
  return hasSecret(text) ? redact(text) : text;
}

/** The fields that no form shows for editing in full. */
export function maskedEvidence({ citations, sourceAgent, sourceModel, sourceUrl }: WrittenFields) {
  return {
    citations: citations.map((citation) =>
      citation.type === "text"
        ? { ...citation, text: maskSecret(citation.text) }
        : { ...citation, note: citation.note && maskSecret(citation.note) },
    ),
    sourceAgent: sourceAgent && maskSecret(sourceAgent),
    sourceModel: sourceModel && maskSecret(sourceModel),
    sourceUrl: hasSecret(sourceUrl) ? null : sourceUrl,
  };
}

/** For someone who is not one of its writers. */
export function withSecretsMasked<Memory extends WrittenFields>(memory: Memory): Memory {
  return {
    ...memory,
    ...maskedEvidence(memory),
    text: maskSecret(memory.text),
    subject: maskSecret(memory.subject),
    reason: maskSecret(memory.reason),
    globs: memory.globs.map(maskSecret),
  };
}
