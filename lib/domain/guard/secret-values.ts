import { isRandom, SAMPLE_CHARACTERS } from "./randomness.ts";

/** What a value looks like, regardless of its name. */
export type Shape =
  /** A type, variable, template, path, address or mask, which stands for a value. */
  | "reference"
  /** A placeholder, a well-known development value, or the name of an algorithm. */
  | "public"
  /** A word, or an identifier made of words. */
  | "name"
  | "passphrase"
  /** A word with digits, or a PIN. */
  | "weakPassword"
  /** Letters, digits and symbols, as password policies require. */
  | "password"
  /** Hexadecimal or a UUID: a key, but just as often a hash or an id. */
  | "hex"
  | "random";

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"));

const reference = anyOf(
  /^(?:[Ss]tring|str|bytes|text|bool|boolean|number|int|any|null|nil|[Nn]one|undefined|[Tt]rue|[Ff]alse)(?![\w!@#$%^&*-])/,
  /^(?:required|optional|inherit|await|new)(?![\w!@#$%^&*-])/,
  /^(?:process|os|env|self|this|req|config|settings)\./,
  /^\$(?:[A-Z_][A-Z\d_]*|[a-z_][a-z_]*|\d)(?![\w!@#$%^&*])/,
  /^(?:\$[({]|\$env:|[#%]\{|%\(|\{\{|\{[\w.]*\}|<[\w .-]+>|<%|%[A-Z_]+%|\[masked\])/,
  /^(?:\.{1,2}\/[\w.-]+(?:\/|$)|\/[a-z.][a-z\d_.-]*\/|~\/|[A-Z]:\\)/,
  /^(?:[a-z][a-z\d+]*:\/\/|arn:|\/?\^\(?[[\\]|\/[[(\\])/,
);

/** Harmless notations: a file, host, email address, version, pinned commit, date, or hash with its algorithm. */
const notation = anyOf(
  /^[\w@/-]+(?:\.[\w-]+)*\.[a-z]{1,5}(?::[\d:-]+|#L[\dL-]+)?$/,
  /^(?:[\w@/.-]+@)?[v^~]?\d+\.[\dx][\w.+-]*$/,
  /^\d{4}-\d\d-\d\d|^[a-z/-]+@v\d+$|^[\w./-]+@[\da-f]{40}$/,
  /^(?:(?:sha|SHA)\d+[:-]|\$(?:2[aby]|argon2(?:id|i|d)|scrypt|[156y])\$|ENC[[(]|AAAA[BCE][23]|age1)/,
  /^\d+(?:-?[A-Za-z]{1,2}|(?:-[a-z]+)+)$/,
  /\$\{|\{\{|\.\.\.|…|\*\*\*/,
);

const algorithm =
  /^(?:sha|md|base|utf|oauth|argon|pbkdf|pkcs|bcrypt|scrypt|blake|hmac|aes|rsa|ecdsa|secp|chacha|xchacha|curve|ed|x|[ehpr]s|tlsv?|sigv|uuidv?|u?int|float|rfc|iso|cve|fido|ipv|v)-?\d{1,5}(?:[a-z]\d?|id|url|(?:-|poly|gcm|cbc|with)[\w-]*)?$/i;

const placeholderText = /example|placeholder|redacted|change[_-]?(?:me|it|this)|x{6}|0{12}|123456789|abcdefg/i;
const placeholderWords = new Set(
  "your dummy fake sample mock stub todo here replace insert insecure unsafe not invalid wrong foo foobar".split(" "),
);

/** What tutorials, container images and test suites use for a password. */
const developmentWords = new Set(
  `password passwd pass passw pwd pw secret token key api access auth jwt session client app db database user username
  admin root guest default test testing dev devel development local localhost demo ci my the a some new old super very top
  strong secure only hash value name pat abc xyz bar baz postgres postgresql pg mysql mariadb mongo redis rabbit rabbitmq
  minio minioadmin elastic neo j keycloak grafana airflow oracle docker sa`.split(/\s+/),
);

export function wordsOf(name: string): string[] {
  return name.match(/[A-Z]?[a-z]+|[A-Z](?:[A-Z](?![a-z]))*/g)?.map((word) => word.toLowerCase()) ?? [];
}

/** For the body of a token in a provider's format, as in `ghp_xxxx…` or `xoxb-your-token-here`. */
export function isPlaceholder(value: string): boolean {
  const sample = value.slice(0, SAMPLE_CHARACTERS);
  if (/example|placeholder|redacted|x{8}|0{16}/i.test(sample)) return true;
  return !/[A-Za-z\d]{16}/.test(sample) && !isRandom(sample) && (sample.match(/[a-z][A-Z\d]/g)?.length ?? 0) < 3;
}

export function shapeOf(whole: string): Shape {
  const value = whole.slice(0, SAMPLE_CHARACTERS);
  if (reference.test(value)) return "reference";
  if (/\s/.test(value)) return shapeOfPhrase(value);
  if (/[^!-~]|\\[\\.nt]/.test(value)) return "name";
  if (placeholderText.test(value) || algorithm.test(value)) return "public";
  if (/^\d+$/.test(value)) return value.length >= 6 && isUnpatterned(value) ? "weakPassword" : "public";
  if (/^(?:0x)?[\da-f]{12}[\da-f]*$|^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value)) return "hex";
  if (notation.test(value)) return "public";
  if (isGenerated(value)) return "random";
  return shapeOfWords(value);
}

const isUnpatterned = (digits: string) => new Set(digits).size >= 4 && !/^(?:0?123|987|654)|000$/.test(digits);

/** Short parts in one case are abbreviations, as in `k8s-tls-v2`, unless they are even groups, as in a licence key. */
function isGenerated(value: string): boolean {
  if (!isRandom(value) && !/[\da-f]{24}/.test(value)) return false;
  if (/[a-z]/.test(value) && /[A-Z]/.test(value)) return true;
  const lengths = value.split(/[_./:-]/).map((part) => part.length);
  const isGrouped = lengths.length >= 4 && lengths.every((length) => length >= 4 && length === lengths[0]);
  return lengths.length === 1 || isGrouped || lengths.some((length) => length >= (lengths.length > 2 ? 20 : 12));
}

/** A value with spaces is a message or a label, unless it lacks the short words of a sentence. */
function shapeOfPhrase(value: string): Shape {
  if (/^[a-z]{4}(?: [a-z]{4}){3}$/.test(value) && isRandom(value.replaceAll(" ", ""))) return "random";
  const words = value.split(" ");
  const isPlain = (word: string) => /^[a-z]{3,}$/.test(word) && !isStock(word);
  return words.length >= 4 && words.every(isPlain) ? "passphrase" : "name";
}

/** A generated password of letters and symbols that happens to have no digit. */
export function isScrambled(value: string): boolean {
  return (
    /^[A-Za-z!@#$%^&*]{10,}$/.test(value) &&
    /[a-z]/.test(value) &&
    /[A-Z]/.test(value) &&
    isRandom(value.replace(/\W/g, ""))
  );
}

const isStock = (word: string) => developmentWords.has(word) || placeholderWords.has(word);

function shapeOfWords(value: string): Shape {
  const words = wordsOf(value);
  if (words.some((word) => placeholderWords.has(word))) return "public";
  const hasDigit = /\d/.test(value);
  const isTrivial = !/\d/.test(value.replace(/123\d*|(?<!\d)\d(?!\d)/g, ""));
  const unleeted = /^p[a@][s$]{2}w[o0]rd[\d!]*$/i.test(value);
  if (unleeted || (isTrivial && words.every(isStock))) return "public";
  if (words.length === 0) return "public";
  if (/[!@#$%^&*?]/.test(value)) {
    const isMixed = hasDigit || isScrambled(value) || /^[A-Z][A-Za-z]*[!@#$][A-Za-z!@#$]*$/.test(value);
    return isMixed && value.length >= 8 && !/&&|\|\||\?\.|^@[a-z-]+\//.test(value) ? "password" : "name";
  }
  if (/^[A-Za-z\d]+$/.test(value)) {
    const isCamelCase = (/^[a-z]+\d*[A-Z][a-z]/.test(value) || value.length > 16) && !/\d\d$/.test(value);
    const isSizedType = /^[A-Z][A-Za-z]*(?:\d|16|32|64|128|256|512)[A-Z][a-z]{2}[A-Za-z]*$/.test(value);
    return hasDigit && value.length >= 7 && !isCamelCase && !isSizedType && /[A-Za-z]{2}/.test(value)
      ? "weakPassword"
      : "name";
  }
  // Joined words that describe their own purpose are a secret's name, as in `postgres-15-credentials-v2`.
  const isUnrelated = words.every(
    (word) => word.length >= 3 && !isStock(word) && !/^(?:cred|secret|prod|stag)/.test(word),
  );
  if (/^[A-Z][a-z]+(?:(?:[_-][A-Za-z]|[A-Z])[a-z]+)?[_.-]?\d{2,}$/.test(value)) return "weakPassword";
  const isLong = words.length + Number(hasDigit) >= 3;
  return isUnrelated && isLong && /^[A-Za-z][a-z]+\d*(?:-(?:[A-Za-z][a-z]+\d*|\d+))+$/.test(value)
    ? "passphrase"
    : "name";
}

/** Has what a password policy requires: upper case, lower case, a digit and a symbol. */
export function isPolicyPassword(word: string): boolean {
  return (
    word.length >= 8 &&
    /\d/.test(word) &&
    /[A-Z]/.test(word) &&
    /[a-z]/.test(word) &&
    /[!$%^&*]|@(?![\w-]+\.)|#(?!L?\d)/.test(word)
  );
}

/** Strips trailing punctuation. */
export function trimPunctuation(word: string): string {
  let end = word.length;
  while (end > 0 && ".,;:?)]}\"'`\\".includes(word.charAt(end - 1))) end--;
  return word.slice(0, end);
}

const harmlessLabel =
  /(?:\b|_)(?:u?u?ids?|[ck]id|sha\d*|md5|hash|digest|checksum|integrity|etag|fingerprint|pub|public|publishable|site|ssh|ecdsa|cert|certificate|nonce|salt|cursor|page|base64|encoded|address|wallet|sheet|spreadsheet|doc|document|folder|file|video|verification|example)(?:\b|_)|(?:id|hash|publickey)\W{1,4}$/i;

/** Whether the words before a random value call it an id, a hash or something else that is public. */
export function isLabelled(text: string, start: number): boolean {
  return harmlessLabel.test(text.slice(Math.max(0, start - 48), start));
}
