// Cuts a pattern into small parts for recheck. It misses faults in long alternations, and takes seconds over a list of
// words, a Unicode property or a repetition such as {0,2000}.

const token = /\\[pPu]\{[^}]*\}|\\k<\w+>|\\.|\[(?:\\.|[^\]\\])*\]|\(\?(?:<?[=!]|<\w+>|:)|\{\d+(?:,\d*)?\}|./gs;
const LONGEST_UNROLLED = 3;
const LONGEST_PART = 120;
const WORDS_KEPT = 2;

/** A Unicode property is narrowed to its members among these. */
const samples = [...`${String.fromCharCode(...Array(256).keys())}\u0301Яя–あア中한\u200b\u2028✅`];

/** A pattern is a list of alternatives. Each is a list of tokens, and of groups: `{ opener, alternatives }`. */
function parse(tokens) {
  const alternatives = [[]];
  for (let text = tokens.shift(); text !== undefined && text !== ")"; text = tokens.shift()) {
    if (text === "|") alternatives.push([]);
    else alternatives.at(-1).push(text.startsWith("(") ? { opener: text, alternatives: parse(tokens) } : text);
  }
  return alternatives;
}

const boundsOf = (item) => /^\{(\d+)(,?)(\d*)\}$/.exec(item.opener ? "" : item)?.slice(1);
const isOpenEnded = (item) => item === "*" || item === "+" || (boundsOf(item)?.[1] === "," && !boundsOf(item)[2]);
const isRepeat = (item = "") => isOpenEnded(item) || boundsOf(item) !== undefined;
const isLongGroup = (item, index, items) => items[index - 1]?.opener && boundsOf(item)?.[2] > 10;
const has = (items, test) =>
  items.some((item, index) => test(item, index, items) || item.alternatives?.some((inner) => has(inner, test)));

function narrowed(text) {
  const members = (property) => {
    const test = new RegExp(property, "u");
    const listed = samples.filter((sample) => test.test(sample));
    return listed.map((sample) => `\\u${sample.charCodeAt(0).toString(16).padStart(4, "0")}`).join("");
  };
  if (/^\\p\{/i.test(text)) return `[${members(text)}]`;
  return text.startsWith("[") ? text.replace(/\\p\{[^}]*\}/gi, members) : text;
}

function print(items, unbound) {
  const printed = items.map((item, index) => {
    if (item.opener) {
      const words = item.alternatives.filter((inner) => !has(inner, isRepeat));
      // The words of a repeated group may overlap, so only there does each one count.
      const left = isRepeat(items[index + 1]) ? [] : words.slice(WORDS_KEPT);
      const kept = item.alternatives.filter((inner) => !left.includes(inner));
      return `${item.opener}${kept.map((inner) => print(inner, unbound)).join("|")})`;
    }
    if (unbound && isLongGroup(item, index, items)) return "+";
    // A back reference may have lost its group, and stands for some fixed text.
    if (/^\\[1-9k]/.test(item)) return "x";
    const [least, comma, most] = boundsOf(item) ?? [];
    if (!least) return narrowed(item);
    return `{${Math.min(least, LONGEST_UNROLLED)}${comma}${most && Math.min(most, LONGEST_UNROLLED)}}`;
  });
  return printed.join("");
}

/** `a(?:b+|c+)d` costs at most what `ab+d` and `ac+d` cost together. */
function branchesOf(items) {
  const repeating = (group) => group.alternatives.filter((inner) => has(inner, isRepeat));
  const isPlain = ({ opener }, index) =>
    (opener === "(" || opener === "(?:") && !isRepeat(items[index + 1]) && items[index + 1] !== "?";
  const at = items.findIndex((item, index) => isPlain(item, index) && repeating(item).length > 1);
  if (at < 0 || (items.length > 1 && print(items).length <= LONGEST_PART)) return [items];
  const word = items[at].alternatives.find((inner) => !has(inner, isRepeat));
  const choices = [...repeating(items[at]), ...(word ? [word] : [])];
  return choices.flatMap((choice) => branchesOf(items.toSpliced(at, 1, ...choice)));
}

/**
 * A counted repetition costs a constant, unless it is of a group that can match one text in two ways: that is
 * exponential in the count. So such groups are also tried with no bound, for `exponentialOnly`.
 */
export function partsOf(source) {
  return parse(source.match(token))
    .flatMap(branchesOf)
    .flatMap((items) => [
      has(items, isOpenEnded) && { source: print(items), exponentialOnly: false },
      has(items, isLongGroup) && { source: print(items, true), exponentialOnly: true },
    ])
    .filter(Boolean);
}
