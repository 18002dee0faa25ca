/** Compounds that people write open, hyphenated or closed. The first part may have an ending: "times out". */
const compounds = `time out, back end, front end, code base, lock file, name space, end point, web hook, web socket,
  white space, meta data, life cycle, work flow, work space, data base, time zone, time stamp, user name, host name,
  e mail, semi colon, sub module, sub folder, sub directory, hard code, hard coded, hard coding`
  .split(",")
  .map((compound) => compound.trim().replace(" ", "[ -]"));

const START = String.raw`(?<![\w./\x60"'“‘-])`;
const END = String.raw`(?![\w/\x60(-]|\.\w)`;
// Without an article, "change log" may be a verb and its object.
const split = new RegExp(`${START}(?:${compounds.join("|")}|(?<=\\b(?:a|the) )change[ -]log)s?${END}`, "gi");
const timesOut = new RegExp(String.raw`${START}(?<!\d )tim(?:es|ed|ing) out${END}(?! of)`, "gi");
const byHand = new RegExp(`${START}hand[ -]?(?=edit|writ|modif|craft|maintain)`, "gi");

/** One spelling for each compound, outside identifiers, paths and quotations. */
export function withUsualSpelling(text: string): string {
  return text
    .replace(split, (found) => found.replace(/[ -]/, "").toLowerCase())
    .replace(timesOut, "timeout")
    .replace(byHand, "manually ");
}
