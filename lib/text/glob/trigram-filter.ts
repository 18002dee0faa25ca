const SLOTS = 2 ** 16;

const slotAt = (text: string, at: number) =>
  (text.charCodeAt(at) * 1681 + text.charCodeAt(at + 1) * 41 + text.charCodeAt(at + 2)) % SLOTS;

/** A Bloom filter of the trigrams in some texts, so that a search costs the length of what is sought. */
export class TrigramFilter {
  readonly #seen = new Uint8Array(SLOTS);

  constructor(texts: readonly string[]) {
    for (const text of texts) for (let at = 0; at + 3 <= text.length; at++) this.#seen[slotAt(text, at)] = 1;
  }

  /** False only if none of the texts contains it. */
  mayContain(sought: string): boolean {
    for (let at = 0; at + 3 <= sought.length; at++) if (!this.#seen[slotAt(sought, at)]) return false;
    return true;
  }
}
