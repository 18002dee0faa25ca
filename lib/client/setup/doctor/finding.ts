export interface Finding {
  /** `skipped`: it depends on a check that failed. */
  status: "ok" | "warning" | "failed" | "skipped";
  /** What was seen, and for a warning or a failure what to do. */
  detail: string;
}

export interface Check extends Finding {
  name: string;
}

export const TIMEOUT_MS = 15_000;

export const ok = (detail: string): Finding => ({ status: "ok", detail });
export const warning = (detail: string): Finding => ({ status: "warning", detail });
export const failed = (detail: string): Finding => ({ status: "failed", detail });
