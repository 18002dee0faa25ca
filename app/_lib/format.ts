import type { MemoryState } from "@/lib/domain/memory.ts";

export const stateNames: Record<MemoryState, string> = {
  active: "Active",
  suggested: "Waiting for approval",
  hidden: "Hidden",
  superseded: "Superseded",
};

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? noun : nouns}`;
}

export function formatDate(date: string | Date): string {
  return new Date(date).toLocaleDateString("en-US", { dateStyle: "medium", timeZone: "UTC" });
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

export function capitalize(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** In UTC, so that the server and the browser render the same text. */
export function formatTime(date: string | Date): string {
  return `${formatDate(date)}, ${new Date(date).toISOString().slice(11, 16)} UTC`;
}

export function describeUse(deliveries: number): string {
  return deliveries > 0 ? `delivered ${plural(deliveries, "time")}` : "never delivered";
}
