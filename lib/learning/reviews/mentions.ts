// Compares the words of two rules.
import type { Mention } from "../../similarity/sentence.ts";
import { meanings } from "../../similarity/sentence-words.ts";
import type { Stances } from "./stances.ts";

/** One wording may have these and another lack them. But "raw SQL" is not "shared SQL". */
export const qualifiers = meanings("shared common plain raw bare direct directly");
const padding = meanings("helper utility util wrapper code call around behind leave");

export const isPadding = ({ meaning }: Mention) => padding.has(meaning) || qualifiers.has(meaning);
export const isName = ({ code, meaning }: Mention) => code !== undefined || /[^a-z]/.test(meaning);
export const isSetting = ({ role }: Mention) => role === "for" || role === "in";
export const isSame = (one: Mention, other: Mention) => one.meaning === other.meaning && one.scope === other.scope;
export const lackedBy = (host: Mention[], words: Mention[]) =>
  words.filter((word) => !host.some((own) => isSame(own, word)));
export const wordsOf = ({ favoured, rejected }: Stances) => [...favoured, ...rejected];

/** `user` is not `users`, nor "sent to" "sent by". */
function pointsElsewhere(from: Mention, to: Mention): boolean {
  if (from.code !== undefined && to.code !== undefined && from.code !== to.code) return true;
  return from.role !== to.role && [from, to].some(({ role }) => role === "to" || role === "by");
}

/** "The API calls the worker" says something else with its nouns exchanged. */
export function exchangesRoles(one: Mention[], other: Mention[]): boolean {
  const pairs = one.flatMap((from) => {
    const to = other.find((word) => isSame(from, word));
    return to ? [{ from, to, at: other.indexOf(to) }] : [];
  });
  return pairs.some(
    (x, index) =>
      pointsElsewhere(x.from, x.to) ||
      pairs.slice(index + 1).some((y) => {
        const tradeRoles = x.from.role === y.to.role && y.from.role === x.to.role;
        return tradeRoles && (x.from.role !== y.from.role || y.at < x.at);
      }),
  );
}
