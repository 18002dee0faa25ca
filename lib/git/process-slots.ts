export interface SlotHolder {
  isIdle(): boolean;
  start(): void;
  /** Ends the process and releases its slot. */
  close(): void;
}

/** Limits the number of long-lived git processes across repositories. An idle one is closed when another needs its slot. */
export class ProcessSlots {
  readonly #max: number;
  readonly #holders = new Set<SlotHolder>();
  readonly #waiting = new Set<SlotHolder>();

  constructor(max: number) {
    this.#max = max;
  }

  get hasWaiters(): boolean {
    return this.#waiting.size > 0;
  }

  acquire(holder: SlotHolder): void {
    if (this.#waiting.has(holder)) return;
    this.#waiting.add(holder);
    if (this.#holders.size >= this.#max) [...this.#holders].find((other) => other.isIdle())?.close();
    this.#admit();
  }

  release(holder: SlotHolder): void {
    this.#waiting.delete(holder);
    this.#holders.delete(holder);
    this.#admit();
  }

  #admit(): void {
    for (const holder of this.#waiting) {
      if (this.#holders.size >= this.#max) return;
      this.#waiting.delete(holder);
      this.#holders.add(holder);
      holder.start();
    }
  }
}
