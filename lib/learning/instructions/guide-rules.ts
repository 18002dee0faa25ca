import type { Rule } from "../../formats/rules/read-rules.ts";
import { isPullTemplate } from "../sources.ts";

// Most of a guide for contributors is no rule for the code. These patterns only choose blocks, and change none.

const otherSection =
  /\b(?:conduct|communit|sponsor|licen[sc]e|cla\b|security|report|issues?\b|question|help|support|triag|releas|publish|maintainer|governance|translat|fork|clon|install|prerequisite|set(?:ting)? ?up|docker|editor|debug|troubleshoot|(?:type|kind)s? of)/i;
const order =
  /\b(?:must|should|never|always|do not|don['’]t|avoid|prefer|please|make sure|ensure|required?)\b|^(?:use|add|run|write|keep|follow|update|include)\b/i;
const topic =
  /\b(?:tests?|lint\w*|format\w*|style|changelog|changesets?|commit (?:messages?|subjects?)|conventional commits?|sign(?:ed)?-off|generated|docstrings?|type (?:hints|annotations)|breaking|dependenc\w+|migrations?)\b/i;
const checkingCommand =
  /(?:`|^[ \t$]{0,12})(?!git |cd )[\w./-]{1,60}(?: [^`\n]{0,80})?\b(?:test|lint|fmt|format|check|clippy|tox|changeset)/m;
const ban = /^\W{0,4}(?:never|always|do not|don['’]t)\b/i;

export function statesRule(path: string, { trail, text }: Rule, title: string | undefined): boolean {
  if (trail.some((part) => part !== title && part.length < 80 && otherSection.test(part))) return false;
  if (isPullTemplate(path)) return /^\[[ xX]\] /.test(text) && text.length > 16;
  const hasCode = text.includes("`") || /\n {4}/.test(text);
  return ban.test(text) || (hasCode && checkingCommand.test(text)) || (order.test(text) && topic.test(text));
}
