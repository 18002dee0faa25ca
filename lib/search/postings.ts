/** A longer list becomes a typed array, which halves the memory for each entry but has a larger fixed cost. */
const MAX_PLAIN = 18;

/** Its first element is the list's length. */
type LongList = Int32Array;

const NONE = new Int32Array(0);

/** Unordered lists of small integers, by key. Most keys have one, which is kept without a list. */
export class Postings {
  readonly #lists = new Map<number, number | number[] | LongList>();

  get(key: number): Int32Array {
    const list = this.#lists.get(key);
    if (list === undefined) return NONE;
    if (typeof list === "number") return Int32Array.of(list);
    return Array.isArray(list) ? new Int32Array(list) : list.subarray(1, (list[0] as number) + 1);
  }

  add(key: number, value: number): void {
    const list = this.#lists.get(key);
    if (list === undefined) this.#lists.set(key, value);
    else if (typeof list === "number") this.#lists.set(key, [list, value]);
    else if (!Array.isArray(list)) this.#append(key, list, value);
    else if (list.length < MAX_PLAIN) list.push(value);
    else this.#append(key, new Int32Array([list.length].concat(list)), value);
  }

  delete(key: number, value: number): void {
    const list = this.#lists.get(key);
    if (list === value) this.#lists.delete(key);
    if (typeof list !== "object") return;
    const index = list.indexOf(value, Array.isArray(list) ? 0 : 1);
    if (index < 0) return;
    const length = Array.isArray(list) ? list.length : (list[0] as number);
    if (length === 1) this.#lists.delete(key);
    else if (Array.isArray(list)) list.splice(index, 1);
    else {
      list[index] = list[length] as number;
      list[0] = length - 1;
    }
  }

  #append(key: number, list: LongList, value: number): void {
    const length = (list[0] as number) + 1;
    const roomy = length < list.length ? list : new Int32Array(length + (length >> 1) + 16);
    if (roomy !== list) {
      roomy.set(list);
      this.#lists.set(key, roomy);
    }
    roomy[0] = length;
    roomy[length] = value;
  }
}
