/** What comes before ない, and how that verb ends when it is not negated. */
const plainEndings: Record<string, string> = {
  ...{ し: "する", わ: "う", か: "く", さ: "す", た: "つ", ば: "ぶ", ま: "む", ら: "る" },
  ...Object.fromEntries([..."えけげせてべめれ"].map((kana) => [kana, `${kana}る`])),
};
const negatedVerb = /(?<=[\p{sc=Han}\p{sc=Katakana}ー])(\p{sc=Hiragana})ない(?=(?:こと)?[。.]?$)/u;
/** Another negation, or しか ("only"), changes what the last one means. */
const turnsNegation = /な[いくけ]|ません|ず|しか/;

/** 使わない becomes "使う not". Only a sentence's last verb is read: elsewhere ない may describe a noun or a condition. */
export function withJapaneseNegationApart(text: string): string {
  const found = text.includes("ない") ? negatedVerb.exec(text) : null;
  const ending = found && plainEndings[found[1] as string];
  if (!found || !ending) return text;
  const head = text.slice(0, found.index);
  return turnsNegation.test(head) ? text : `${head}${ending} not ${text.slice(found.index + found[0].length)}`;
}
