import type { Genre } from "./genre.ts";
import { codeSpansIn, maskCode, wordCount } from "./plain-text.ts";
import { isCommand, namesCommand } from "./shell-code.ts";
import { isFirm, isSpecific } from "./substance.ts";
import { anyOf, isDirective, isImperative, lacksSubject, startsWith } from "./wording.ts";

const otherSection = anyOf(
  "conduct|contacts?|committers|maintainers?|team|community|sponsors?|sponsoring|donat\\w+|financial|thanks|credits|licen[sc]e|security|vulnerabilit\\w+|" +
    "report\\w*|bugs?(?! ?fix)|issues?|feature requests?|suggest\\w*|questions?|help|support|triag\\w+|labels?|releas\\w+(?! notes?)|publish\\w*|deploy\\w*|versions|tags|" +
    "overview|joining|merg\\w+|backport\\w*|propos\\w+|fork\\w*|clon\\w+|resources|contents|governance|translat\\w+|debug\\w*|profil\\w+|performance|benchmark\\w*|docker|containers?|ide|editors?|troubleshoot\\w*|prerequisites|install\\w*",
);
const codeSection = anyOf("pull requests?|prs?|style|conventions?|commits?|tests?|testing|changelog");
const topic = anyOf(
  "tests?|tested|testing|snapshots?|coverage|fixtures?|lint\\w*|format\\w*|style|indent\\w*|columns|imports?|docstrings?|doc comments?|type (?:hints|annotations|checks?)|" +
    "changelog|changesets?|news|release notes?|commits?|rebase|squash|force[- ]push|sign(?:ed)?[- ]off|generated|by hand|dependenc(?:y|ies)|" +
    "documented|documentation|docs|public apis?|breaking|deprecat\\w+|backwards?|unsafe|naming|pep ?\\d+|warnings|tabs|semicolons|line length|extensions?",
);
/** Most of what guides say of pull requests is about manners, and only their form concerns the change. */
const pullRequest = anyOf("pull requests?|prs?|branch");
const form = anyOf(
  "CODE|titles?|descriptions?|templates?|target|base|against|draft|link|issues?|separate|split|small|single|per|named?|accepting|disclose",
);
/** Words so common that only a longer sentence says something with them. */
const broadTopic = anyOf("code|modules?|functions?|errors?");
const firmRule =
  /^(?:never|always|prefer)\b|^(?:do not|don['’]t|avoid) (?:.*`|(?:us|edit|modify|import|log|commit|call|throw|mock|past|copy|add|remov)(?:e|t?ing)? )|^use (?:.*(?:, not| instead of| rather than) |(?!the |an? |our |your |this )[\w-]+(?: [\w-]+){0,5} ?\.?$)/i;
/** "Handlers must validate their input." */
const requirement = /^(?!you|we|contrib)(?:[\w-]+ ){1,4}must\b/i;
const chatter = anyOf(
  "thanks?|thank you|welcome[ds]?|thrilled|appreciated?|happy|glad|love|feel free|don['’]t (?:worry|hesitate)|encouraged?|good (?:idea|commit)|probably|might|may want|" +
    "conduct|fork|clone|discord|slack|gitter|mailing list|forum|e-?mail|ping|reach out|contact|chat|good first issues?|bug reports?|issue tracker|cla|licen[sc]ed?|" +
    "we(?: will|['’]ll)|i|wait|patien\\w+|your (?:editor|ide|machine)(?=[ ,.])|vim|emacs|vs ?code|learn|tutorial|if you (?:like|prefer|would like|wish)|can also|also (?:be )?use|" +
    "installed|install(?:ing)?|download|community|friendly|should (?:then|now|be (?:available|able|shown))|propos(?:e|ing|als?)|as needed|all other|terminal|localhost",
);
const gitBasics =
  /^(?:git (?:clone|remote|checkout|switch|add|push|pull|fetch|branch|diff|commit(?! .*(?:-s|--signoff)))|docker|cd|open|vim?|cp|(?:\w+ )+(?:install|sync))\b/;
const obviousStep = startsWith(
  "(?:create|open|submit|send|push|commit|make) (?:a |your |the )?(?:new |feature |topic )*(?:branch|pull request|pr|changes?)(?=[:.,]| and| to your| from your| to | for |$)",
);
const checkingCommand = anyOf(
  "\\w{0,40}test\\w*|lint\\w*|\\w*check|fmt|format|fix|build|clippy|tox|nox|pre-commit|changeset|changelog|generate\\w*|mypy|ruff|isort|bandit|snapshots?",
);

/** What the manifest tells better, a pointer without its target, and a command that is only spelled out in words. */
const saysLittle =
  /^(?:we|(?:the|this) (?:\w+ )?project) uses? .*\b(?:for (?:lint|format)\w+|to (?:\w+ )?(?:manage|maintain))\b|^follow (?:the|our) (?:\w+ )?style guide(?!.*CODE)|^run CODE with (?:the )?CODE(?: \w+){0,2}: CODE$/i;
/** "Amounts are integer cents." */
const convention =
  /^(?!contrib|pull|prs|issues|releases|tests|docs|changes|reviews|thes|this|examples)\w+s (?:are|use)(?: [\w-]+){1,5}\.$/i;
const commitFormat = /\bcommit message (?:convention|format)|\bconventional commits?\b/i;

function isOtherSection(heading: string): boolean {
  // The title often names all that the guide covers.
  if (/^(?:code )?review(?:ing|ers?)\b|\bfor (?:reviewers|maintainers)\b/i.test(heading)) return true;
  if (/^contribut/i.test(heading) || !otherSection.test(heading)) return false;
  return !codeSection.test(heading) || /releas|docker|merg|backport/i.test(heading);
}

/** A rule that names no file or command and is longer than this is an essay. */
const MAX_PLAIN_CHARACTERS = 280;

/** Broken off by a sample, a condition with nothing that follows from it, or the mere title of a step. */
function isUnfinished(prose: string): boolean {
  const isBareCondition = /^If [^,.]*: CODE$/.test(prose) && !/\b(?:can|run|use)\b/.test(prose);
  return isBareCondition || /\b(?:and|or)$|^Run(?: [a-z]+){1,3}$/.test(prose);
}

function statesRule(text: string): boolean {
  const prose = maskCode(text);
  if (isUnfinished(prose) || saysLittle.test(prose)) return false;
  if (convention.test(prose)) return true;
  const isEssayOrPointer =
    text.length > MAX_PLAIN_CHARACTERS || /\b(?:read|consult|see) (?:\S+ ){0,3}(?:doc|guide)/i.test(prose);
  if (isEssayOrPointer && !prose.includes("CODE")) return false;
  const spans = codeSpansIn(text);
  const commands = spans.filter(isCommand);
  const isGitLesson =
    commands.length > 0 && commands.every((command) => gitBasics.test(command)) && !/\bbase branch\b/.test(prose);
  if (isGitLesson || obviousStep.test(prose) || /^(?:\w+ ){0,2}also\b/i.test(prose)) return false;
  const runsCheck = commands.some((command) => checkingCommand.test(command) && !gitBasics.test(command));
  if (runsCheck) return wordCount(text) > 2 && (isDirective(text) || anyOf("run|running|use|using|with").test(prose));
  const isMereOption =
    anyOf("can|could|may").test(prose) && !isImperative(text) && !anyOf("must|should|please").test(prose);
  if (isMereOption || !(isDirective(text) || /^(?:every|each|all) .* (?:needs?|requires?) /i.test(text))) return false;
  const isAboutProcess = pullRequest.test(prose) || anyOf("issues?|maintainers?|submit\\w*").test(prose);
  const isAboutCode = topic.test(text) || (!isAboutProcess && (firmRule.test(text) || requirement.test(prose)));
  // Advice that names nothing and binds nobody is the same in every guide.
  if (!isSpecific(text)) return isAboutCode && (isFirm(text) || firmRule.test(text)) && wordCount(text) > 2;
  if (isAboutCode || firmRule.test(text) || (pullRequest.test(prose) && form.test(prose))) return wordCount(text) > 2;
  return broadTopic.test(prose.replace(/CODE|code owners?/g, "")) && wordCount(text) > 6;
}

/** A guide for newcomers, of which only the rules for changing the code are kept. */
export const contributing: Genre = {
  keepsDetail: false,
  passagesOf({ headings, passages }) {
    // Where releases are made from commit messages, their format is often told in the section on releases.
    return headings.some(({ text }) => isOtherSection(text))
      ? passages.filter(({ text }) => commitFormat.test(text))
      : passages;
  },
  skipsPassage: (text) =>
    /\bpython (?:versions? \w+ )?2\b/i.test(text) ||
    /\bexamples\b[^.]{0,300}:$/.test(text) ||
    lacksSubject(text) ||
    maskCode(text) === "CODE",
  allowsSentence: (sentence) => !chatter.test(maskCode(sentence).replace(/i\.e\.|pass on your machine/g, "")),
  keepsThought: statesRule,
  keepsList: (leadIn, items) =>
    (commitFormat.test(leadIn) || (isDirective(leadIn) && topic.test(leadIn))) && !chatter.test(maskCode(items)),
  keepsFact: (text) => isSpecific(text) || isFirm(text) || firmRule.test(text) || convention.test(text),
  keepsPhrase: namesCommand,
};
