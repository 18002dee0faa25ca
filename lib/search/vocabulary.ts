import { functionWords, wordList, wordTable } from "../text/words.ts";

export const stopWords = functionWords.concat(
  wordList(`
  i me my he she him her his us them doing having down off didn aren won wouldn shouldn couldn ll ve re whom whose why
  where whether about above below again just more most much many some such other another both either same own now still
  yet even ever maybe perhaps probably really actually think thanks thank yes yeah ok okay sure like well let lets since
  because though although however am etc eg ie seem seems know want tell hello hi something anything thing things one
  и в во не на с со по к у о об из за от до для что как это этот эта все всё или но а же бы ли то так при если когда
  мы вы я он она они его её их нужно надо всегда никогда только быть есть был пожалуйста какая какой
  一个 这个 那个 我们 你们 什么 怎么 如何 可以 需要 应该 必须 不要 使用 所有 一下 一首 关于 哪里`),
);

/** Words that any task may have. They help to order facts, but never make one relevant. */
export const genericWords = wordList(`
  fix add change update make write create implement improve help work look see find get set put take give go try need
  keep avoid prefer ensure new old good bad better best right wrong code file project repo repository task issue problem
  bug way time first last next before after start finish continue check show explain small little bit quick today
  src lib ts tsx js jsx mjs com org www
  исправь исправить добавь добавить напиши сделай код 修复 修改 添加 代码 问题 修正 追加`);

/** These say something in a sentence, but nothing in a path. */
export const genericInPaths = wordList("app pkg packages internal main index py rb rs java cpp cc");

/** Words that mark a task as work on software, besides those of the tables below. */
export const tradeWords = wordList(`
  fix add change update implement improve code file bug repo debug refactor rename remove delete increase decrease
  reduce raise bump support handle review investigate edit migrate feature page button form service worker job queue
  client server module function method class field script command user account payment email upload limit`);

/** Each group is one thing under several names. */
export const synonyms = wordTable(`
  config configuration configure settings cfg conf, doc docs documentation document, db database, env environment,
  dependency dep deps, repo repository, auth authentication authenticate login signin, param parameter arg argument,
  function func fn method, variable var, error err exception, null nil nullptr none undefined nullable,
  log logger logging, test spec, delete remove, folder directory dir, message msg, request req, response res resp,
  i18n internationalization localization translation translate locale l10n, a11y accessibility aria,
  k8s kubernetes, postgres postgresql, async asynchronous, sync synchronous, perf performance, const constant,
  util utility helper, init initialize initialization, impl implementation, lock mutex, str string, bool boolean,
  int integer, ptr pointer, alloc allocate allocation, ctx context, css stylesheet scss, name naming rename,
  duplicate duplication dedupe, prod production, deprecate deprecation, compat compatibility compatible`);

/**
 * Fields of programming, each with the words and the code that belong to it. Rules are often put in general terms
 * ("handle errors explicitly") and tasks in particular ones ("wrap it in try and catch").
 */
export const fields = wordTable(`
  error exception throw catch raise rescue panic fail failure err errno recover fallback,
  null nil nullptr undefined nullable optional none guard npe,
  test spec assert assertion expect mock stub fixture coverage flaky jest vitest pytest junit e2e,
  documentation docs doc readme comment md mdx markdown jsdoc javadoc docstring explain guide changelog wording typo,
  name naming rename descriptive identifier prefix suffix terminology called,
  configuration config settings env environment flag option yaml yml toml ini hardcode properties,
  log logger logging console print println warn debug verbose trace,
  performance optimize optimization slow fast expensive efficient overhead benchmark cache memoize latency,
  concurrency concurrent thread lock mutex race atomic deadlock synchronize parallel goroutine,
  async await promise callback asynchronous,
  security secure secret credential password token sanitize escape injection xss csrf vulnerability permission
    privilege authorization authentication auth,
  style format formatting lint linter indent indentation whitespace prettier eslint readability readable nit,
  database sql query migration index table column transaction schema orm,
  api endpoint interface public breaking backward compatibility deprecate expose,
  dependency package version upgrade npm yarn pnpm pip gradle maven lockfile pin bump,
  ci workflow pipeline build deploy release docker dockerfile makefile,
  type typing cast generic typescript annotation typeof instanceof,
  memory allocation leak free pointer ownership dispose cleanup lifetime buffer,
  network http socket connection url request header proxy port tcp dns timeout retry,
  duplicate extract reuse shared helper refactor common repeated centralize,
  ui component css html react render hook props layout,
  validate validation invalid verify input,
  constant magic literal enum hardcode`);
