export interface PlaceHolder {
  isIdle(): boolean;
  start(): void;
  /** Ends its process, and leaves. */
  close(): void;
}

/** Bounds the long-lived processes of many repositories. An idle one makes way for one that has work. */
export class ProcessPlaces {
  readonly #max: number;
  readonly #holders = new Set<PlaceHolder>();
  readonly #waiting = new Set<PlaceHolder>();

  constructor(max: number) {
    this.#max = max;
  }

  get areWanted(): boolean {
    return this.#waiting.size > 0;
  }

  ask(holder: PlaceHolder): void {
    if (this.#waiting.has(holder)) return;
    this.#waiting.add(holder);
    if (this.#holders.size >= this.#max) [...this.#holders].find((other) => other.isIdle())?.close();
    this.#admit();
  }

  leave(holder: PlaceHolder): void {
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
