/** Copilot's formats require a reason. An import leaves this one out again. */
export const NO_REASON = "No reason was given.";

export function requiredReason(reason: string): string {
  return reason.trim() ? reason : NO_REASON;
}
