/** FNV-1a. The index keeps hashes and no words, so it is small and holds nothing of a fact that was removed. */
export function hash(text: string, seed = 0): number {
  let value = 0x811c9dc5 ^ Math.imul(seed, 0x9e3779b1);
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return value;
}
