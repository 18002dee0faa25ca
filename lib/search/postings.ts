const NONE: readonly number[] = [];
/** `push` leaves room for 16 more, which would be most of the memory of the many short lists. */
const EXACT_UP_TO = 8;

/** Unordered lists of small integers, by key. Most keys have one, which is kept without a list. */
export class Postings {
  readonly #lists = new Map<number, number | number[]>();

  get(key: number): readonly number[] {
    const list = this.#lists.get(key) ?? NONE;
    return typeof list === "number" ? [list] : list;
  }

  add(key: number, value: number): void {
    const list = this.#lists.get(key);
    if (list === undefined) this.#lists.set(key, value);
    else if (typeof list === "number") this.#lists.set(key, [list, value]);
    else if (list.length < EXACT_UP_TO) this.#lists.set(key, list.concat(value));
    else list.push(value);
  }

  delete(key: number, value: number): void {
    const list = this.#lists.get(key);
    if (list === value) this.#lists.delete(key);
    if (typeof list !== "object") return;
    const index = list.indexOf(value);
    if (index < 0) return;
    list[index] = list.at(-1) as number;
    list.pop();
    if (list.length === 1) this.#lists.set(key, list[0] as number);
  }
}
