const anyOf = (patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

/** A test runner's own word that a test failed. */
export const TEST_FAILED: RegExp = anyOf([
  /^(?:--- )?FAIL(?:ED|URES?)?\b/,
  /^not ok\b(?!.*# (?:TODO|SKIP))/,
  /^(?:#|ℹ) fail [1-9]/,
  /(?:^|[,:;|(=] ?|^(?:Tests?|Test Files|Suites) +)[1-9]\d* (?:tests? |specs? )?(?:failed|failing|failures?|fail)\b/,
  /\b(?:Fail(?:ures|ed)): +[1-9]/,
  /\.\.\. FAILED$|^test result: FAILED|\*\* TEST FAILED/,
]);

/** A compiler's, a linter's or a task runner's own word that it failed. */
export const TOOL_FAILED: RegExp = anyOf([
  /\berror (?:TS|CS|MSB)\d+|^error\[\w+\]|^error: (?:could not compile|aborting|recipe|script)/,
  /^\S+:\d+(?::\d+)?:? (?:- )?(?:fatal )?error\b/,
  /^\S+\.(?:go|py):\d+:\d+: /,
  /^\d+:\d+ +error\b/,
  /^(?:Found |✖ .*\(|=* ?)[1-9]\d* (?:errors?|issues?)\b/,
  /^npm (?:ERR!|error)|ELIFECYCLE|ERR_PNPM|^error Command failed|^g?make(?:\[\d+\])?: \*\*\*/,
  /\bERROR task failed|^task: Failed|BUILD FAIL|^Build FAILED|^Failed to compile|^error during build/,
  /: command not found$|^sh: .*: not found$/,
]);

/** Signs of a failure that a run which passes may print too. */
export const ERROR_LINE: RegExp = anyOf([
  /^(?:\w+\.)*\w*(?:Error|Exception)\b(?: \[\w+\])?:/,
  /^(?:error|ERROR|fatal|panic)\b[:!]|^\[ERROR\]|^Traceback \(|panicked at/,
  /^[✗✘✕✖×●] /,
]);

/** Lines that give a failure's detail. */
export const DETAIL_LINE: RegExp = anyOf([
  /^E {2,}\S|^\d+\) \S|^--> \S|^(?:left|right):/,
  /^\S+_test\.go:\d+: /,
  /^[-+]? ?(?:[Ee]xpected|[Rr]eceived|[Aa]ctual|[Gg]ot|[Ww]ant)\b/,
  /\b[Aa]ssert(?:ion)?\b|\bundefined reference\b|\b[Cc]annot find\b/,
]);

/** The command named a script, a task or a directory that does not exist, so nothing was checked. */
export const NEVER_RAN: RegExp =
  /\b[Mm]issing script\b|No rule to make target [`'][\w:-]+'\. |\bno task \S+ found|\bcd:.*\b(?:[Nn]o such file|can't cd)/;

export const PASSED: RegExp = anyOf([
  /\b[1-9]\d* (?:tests? )?(?:passed|passing|pass)\b|\b0 (?:failures|failed|errors|issues)\b|^(?:#|ℹ) fail 0/,
  /^(?:ok\s|OK\b|PASS\b|Passed!|Success\b|test result: ok)/,
  /All (?:checks|tests) passed|BUILD SUCCESS|Build succeeded|[Cc]ompiled successfully|\bbuilt in |^Finished\b/,
]);

/** Lines that say only that something failed, and not what. */
export const BARE_FAILURE: RegExp =
  /^FAIL$|^npm (?:ERR!|error)|ELIFECYCLE|^error Command failed|make(?:\[\d+\])?: \*\*\*|task failed|^Traceback \(/;
