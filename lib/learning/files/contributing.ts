import type { Genre } from "./own-words.ts";
import { codeSpansIn, maskCode, wordCount } from "./plain-text.ts";
import { isCommand } from "./shell-code.ts";
import { anyOf, isDirective, isImperative, startsWith } from "./wording.ts";

const otherSection = anyOf(
  "conduct|contacts?|committers|maintainers?|team|community|sponsors?|sponsoring|donat\\w+|financial|thanks|credits|licen[sc]e|security|vulnerabilit\\w+|" +
    "report\\w*|bugs?(?! ?fix)|issues?|feature requests?|suggest\\w*|questions?|help|support|triag\\w+|labels?|releas\\w+(?! notes?)|publish\\w*|deploy\\w*|versions|tags|" +
    "fork\\w*|clon\\w+|resources|contents|governance|translat\\w+|debug\\w*|profil\\w+|performance|benchmark\\w*|docker|containers?|ide|editors?|troubleshoot\\w*|prerequisites|install\\w*",
);
const codeSection = anyOf("pull requests?|prs?|style|conventions?|commits?|tests?|testing|changelog");
const topic = anyOf(
  "tests?|tested|testing|snapshots?|coverage|fixtures?|lint\\w*|format\\w*|style|indent\\w*|columns|imports?|docstrings?|doc comments?|type (?:hints|annotations|checks?)|" +
    "changelog|changesets?|news|release notes?|commits?|pull requests?|prs?|branch|rebase|squash|sign(?:ed)?[- ]off|generated|by hand|dependenc(?:y|ies)|" +
    "documented|documentation|docs|public apis?|breaking|deprecat\\w+|backwards?|unsafe|naming|pep ?\\d+|warnings|code|modules?|functions?|errors?",
);
const chatter = anyOf(
  "thanks?|thank you|welcome[ds]?|thrilled|appreciated?|happy|glad|love|feel free|don['’]t (?:worry|hesitate)|encouraged?|good idea|probably|might|may want|" +
    "conduct|fork|clone|discord|slack|gitter|mailing list|forum|e-?mail|ping|reach out|contact|chat|good first issues?|bug reports?|issue tracker|cla|licen[sc]ed?|" +
    "we(?: will|['’]ll)|i|wait|patien\\w+|your (?:editor|ide|machine)(?=[ ,.])|vim|emacs|vs ?code|learn|tutorial|if you (?:like|prefer|would like|wish)|can also|also (?:be )?use|" +
    "installed|install(?:ing)?|download|python 2[.\\d]*",
);
const gitBasics =
  /^(?:git (?:clone|remote|checkout|switch|add|push|pull|fetch|branch|diff|commit(?! .*(?:-s|--signoff)))|cd|open|vim?|cp|(?:\w+ )+(?:install|sync))\b/;
const obviousStep = startsWith(
  "(?:create|open|submit|send|push|commit|make) (?:a |your |the )?(?:new |feature |topic )*(?:branch|pull request|pr|changes?)(?=[:.,]| and| to your|$)",
);
const checkingCommand = anyOf(
  "\\w*test\\w*|lint\\w*|\\w*check|fmt|format|fix|build|clippy|tox|nox|pre-commit|changeset|changelog|generate\\w*|mypy|ruff|isort|snapshots?",
);

function statesRule(text: string): boolean {
  const prose = maskCode(text);
  const spans = codeSpansIn(text);
  const commands = spans.filter(isCommand);
  if (obviousStep.test(prose) || (commands.length > 0 && commands.every((command) => gitBasics.test(command))))
    return false;
  const runsCheck = commands.some((command) => checkingCommand.test(command) && !gitBasics.test(command));
  if (runsCheck) return wordCount(text) > 3 && (isDirective(text) || anyOf("run|running|use|using|with").test(prose));
  const isMereOption =
    anyOf("can|could|may").test(prose) && !isImperative(text) && !anyOf("must|should|please").test(prose);
  return isDirective(text) && !isMereOption && wordCount(text) > 3 && topic.test(text);
}

/** A guide for newcomers, of which only the rules for changing the code are kept. */
export const contributing: Genre = {
  keepsLists: false,
  // The title often names all that the guide covers.
  skipsSection: (headings) =>
    headings.some(
      (heading) =>
        !/^contribut/i.test(heading) &&
        otherSection.test(heading) &&
        (!codeSection.test(heading) || /releas|merg/i.test(heading)),
    ),
  skipsLabel: (text) => /\bpython 2\b/i.test(text),
  allows: (sentence) => !chatter.test(maskCode(sentence).replace(/i\.e\.|pass on your machine/g, "")),
  keepsThought: statesRule,
  keepsList: (leadIn, items) => isDirective(leadIn) && topic.test(leadIn) && !chatter.test(maskCode(items)),
  keepsPhrase: (text) => codeSpansIn(text).some(isCommand),
};
