// A wrong purpose misleads the agent, and a missing one only leaves it to the file's name. So doubt means none.

/** As in "Compatibility Note: …", "WARNING: …" or "NOTE(name): …". */
const LABELLED_REMARK =
  /^(?:[\w-]+ ){0,2}(?:notes?|warning|caution|important|attention|notice|hack|xxx|nb|deprecated|usage|examples?|authors?|maintainers?|version|date|created|see(?: also)?|source|refs?)(?:\([^)]*\))? ?(?::|!| - )/i;
const REMARK =
  /^(?:note that|n\.b\.|please\b|do not\b|don't\b|keep (?:this|in sync)|make sure\b|see \S|created (?:by|on|with)\b|(?:copied|taken|adapted|borrowed|ported|forked) from\b|(?:this|the following) (?:import|line)s?\b|we (?:need|have|must)\b|needed\b|required (?:for|to|by)\b|workaround\b|unless required\b)/i;
/** A heading over the lines that follow it. */
const SECTION_HEADING =
  /^(?:(?:standard|std|library|third.party|external|internal|local|node|project) ?)*(?:imports?|dependencies|modules?|librar(?:y|ies)|libs?|includes|requires|constants|types|globals|variables)[.:]?$/i;
/** One word with no spaces is a marker for a tool, as `PYTHON_ARGCOMPLETE_OK` is, or else a name. */
const MARKER = /^[!-~]+$|^[\w.-]+ ?[:=] ?[\w.,-]+$/;
const CODE =
  /^(?:import .*["'{]|from \S+ import |(?:const|let|var) \w+ ?=|export \w|#?include ?[<"]|use \S+;|using \S+;|[\w.$]+\(.*\);?$)|[{};]$/;

// Text in Shift-JIS, GBK or a Cyrillic code page is decoded as Windows-1252 or not at all, and leaves these signs.
const UNDECODED = /[\ufffd\u0081\u008d\u008f\u0090\u009dƒˆ‰]|[À-ÖØ-öø-ÿ]{4}/;
const RUN_OF_WINDOWS_1252 = /[\u00a1-\u00ff€‚„…†‡Š‹ŒŽ‘’“”•–—˜™š›œžŸ]+/g;

/** Whether a comment's first sentence is something other than what its file is for. */
export function isWrongPurpose(sentence: string): boolean {
  return [LABELLED_REMARK, REMARK, SECTION_HEADING, MARKER, CODE].some((pattern) => pattern.test(sentence));
}

export function isGarbled(text: string): boolean {
  if (UNDECODED.test(text)) return true;
  const runs = text.match(RUN_OF_WINDOWS_1252) ?? [];
  const plainLetters = text.match(/[A-Za-z]/g)?.length ?? 0;
  const isMostlyOdd = runs.join("").length > Math.max(3, plainLetters);
  return isMostlyOdd || runs.some((run) => run.length >= 4 && /\p{L}/u.test(run) && /\P{L}/u.test(run));
}
