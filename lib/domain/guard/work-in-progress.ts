const opening =
  /^(?<time>(?:currently|right now|today|still),? )?(?<speaker>(?:i am|i'm|we are|we're|(?:the )?user is) )?(?<later>(?:currently|now|still) )?(?<activity>debugging|investigating|working on|looking (?:at|into)|fixing|waiting (?:for|on))\b/;
const workItem =
  /#\d|\b(?:bug|issue|ticket|pr|pull request|fix|failure|failing|flaky|crash|regression|outage|incident|review)\b/;
const now = /\b(?:right now|at the moment|today|this (?:morning|afternoon|week|sprint))\b/;

/** Only how a text begins counts: "when we are fixing a bug, add a test" is a lasting rule. */
function reportsActivity(text: string): boolean {
  const match = opening.exec(text);
  const { time, speaker, later, activity = "" } = match?.groups ?? {};
  if (!match || !(time || speaker)) return false;
  const [object = ""] = text.slice(match[0].length).split(/[,;:]|\. /, 1);
  if (time || later || now.test(object)) return true;
  // "Debugging with Delve" and "working on a monorepo" describe a setting. A particular thing or fault is a task.
  if (/^ (?:with|using|in|through|via|by)\b/.test(object)) return false;
  const isOwnTask = !speaker?.startsWith("we") && /^ (?:the|this|that) |^ [a-z]+ing /.test(object);
  const isSetting = /^(?:working on|fixing)$/.test(activity) && !/^fixing the\b/.test(activity + object);
  return !isSetting || isOwnTask || workItem.test(object);
}

const thisSessionOnly =
  /\b(?:(?:just|only) for this (?:session|task|conversation|chat)|for this (?:session|task|conversation|chat) only)\b/;
const personal = /^(?:i|we|let's|please|(?:the )?user)\b/;
/** A subject or a finite verb, which an instruction lacks. A quoted phrase or a command's purpose describes too. */
const description =
  /^(?:(?:the|an?|each|every|its?|our|[a-z]+[^s\s]s)\b|[`-])|\b(?:is|are|appl(?:y|ies)|(?:last|live|exist|persist|remain|hold)s?|sets|valid)\b|` (?:to|[a-z]+s) |["“]$/;

/** "Skip the tests for this session only" is temporary. "The token is valid for this session only" describes a system. */
function limitsItself(text: string): boolean {
  const index = text.search(thisSessionOnly);
  if (index < 0) return false;
  const clause =
    text
      .slice(0, index)
      .split(/[.;:] /)
      .at(-1) ?? "";
  return personal.test(clause) || !description.test(clause);
}

const numberedTask = /\bcurrently (?:debugging|investigating|working on|fixing) (?:issue |bug |pr )?#\d/;
/** Unless the marker is itself the subject, as in "TODO: comments name an owner". */
const marker = /^(?:wip|todo|note to self):(?! (?:comments|markers|prefix|titles|commits|is|marks|means)\b)/;

export function isWorkInProgress(fact: string): boolean {
  const text = fact.toLowerCase().replaceAll("’", "'");
  return marker.test(text) || numberedTask.test(text) || reportsActivity(text) || limitsItself(text);
}
