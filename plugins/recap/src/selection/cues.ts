// Words that hint at what a sentence does. They are matched against lower-case text. The lists can never be complete,
// so a sentence's score also rests on its shape and its place.

/** Matches any of the phrases as whole words. Each is a pattern, and they are separated by commas. */
function anyWord(phrases: string): string {
  return `(?<![\\p{L}\\p{N}_'-])(?:${phrases
    .trim()
    .split(/\s*,\s+/)
    .join("|")})(?![\\p{L}\\p{N}_'])`;
}

const compile = (sources: string[], flags = "u"): RegExp => new RegExp(sources.join("|"), flags);

/** The start of a sentence or a clause, with the words that may come before its verb. */
const CLAUSE_START =
  "(?:^[^\\p{L}]{0,8}|[,;:(–—] ?| - | (?:and|but|so|please|pls|just|also) |^(?:and|but|so|please|pls|just|also|btw|oh) )";

/** Says outright that something holds from now on: a ban, a preference, a habit or a condition. */
export const STRONG_CUE: RegExp = compile([
  CLAUSE_START +
    anyWord(`do not, don'?t, no, not, stop, quit, keep, leave, stick, stay, only, use, remember, ask, treat, assume,
      ensure, make sure, be, follow, refrain, skip, reply, respond, answer`),
  anyWord(`never, always, from now, from here on, going forward, henceforth, in (?:the )?future, for the rest of,
    until (?:i|we|further), at all times, (?:every|each|any|next) time, whenever, wherever, no matter, under no,
    (?:when|if|before|after|once|unless|while) you, prefer\\w*, i'?d rather, i would rather, i (?:like|hate|dislike|love),
    (?:i|we) (?:don'?t|do not) (?:want|like|use|allow), i (?:want|need|expect) you, must, mustn'?t, avoid\\w*,
    (?:should|shall|may) not, shouldn'?t, you (?:may|should|are not), not allowed, forbidden, prohibited, banned,
    off[ -]limits, hands off, frozen, untouched, unchanged, as a rule, rule:, by default, conventions?, important,
    (?:ask|tell|show|warn|let|call) me (?:first|before|know), without (?:asking|my), my (?:approval|permission|go-ahead)`),
  anyWord(`nie, niemals, immer, stets, ab jetzt, ab sofort, keine?n?, nichts, vermeide, wenn du, bevor,
    jamais, toujours, désormais, évite[zr]?, ne \\S+ (?:pas|rien|plus), quand tu, à partir de,
    nunca, siempre, sempre, jamás, evit[ae], prefiero, prefiro, de ahora en, cuando, não, antes de, mai, d'ora in,
    nooit, altijd, geen, aldrig, alltid, nigdy, zawsze, nikdy, vždy, asla, her zaman, jangan, selalu, đừng, luôn,
    никогда, всегда, нельзя, только, отныне, ніколи, завжди, ποτέ, πάντα, دائما, دائمًا, أبدا, أبدًا, תמיד, हमेशा, कभी, मत`),
  "^(?:non|не|لا|אל) ",
  "不要|不得|不能|不准|禁止|必须|务必|始终|总是|一律|永远|以后|今后|每次|请勿|别|ないで|必ず|常に|今後|禁止|지 ?마|항상|절대|반드시|앞으로|ห้าม|เสมอ",
]);

/** Speaks of a whole class of things, or of an order to do things in. */
export const GENERAL_CUE: RegExp = compile(
  [
    anyWord(`all, every\\w*, each, any\\w*, nothing, none, only, no, not, should, needs?, ha(?:s|ve) to, instead, rather,
      without, before, after, first, unless, until, when, if, under, over, at (?:most|least), max\\w*, alone, please,
      your, alle, nur, nicht, bitte, tous, toutes, chaque, todos, todas, cada, solo, tutti, ogni, все, каждый`),
    "所有|只|请|すべて|ください|모든|세요",
  ],
  "gu",
);

/** Points at the matter in hand, so the sentence means little once that is done. */
export const PASSING_CUE: RegExp = compile(
  [
    anyWord(`this, that, these, those, it, it's, that's, there, here, now, again, still, yet, was, were, did, didn'?t, had,
      got, seems?, looks?, maybe, think, guess, wonder\\w*, thought, noticed, tried, doesn'?t, isn'?t, fails?, failing,
      failed, let'?s, we, above, following`),
  ],
  "gu",
);

export const QUESTION_START: RegExp = compile([
  `^(?:(?:ok|okay|and|but|so|also|oh|hmm+|now|q|question)\\W+)*${anyWord(`why, what, what's, how, where, which, who,
    (?:can|could|would|will|should|shall|do|does|did|is|are|have|has) (?:we|you|i|it|this|that|there|they|the)`)}`,
]);

export const POLITE_REQUEST: RegExp = /\b(?:can|could|would|will) (?:you|we)\b/;

/** A reply to the agent, or the start of a one-off task. */
export const TASK_START: RegExp = compile([
  `^[^\\p{L}]{0,8}(?:(?:please|now|and|then|also) )*${anyWord(`yes, yeah, yep, ok, okay, sure, great, good, nice, thanks,
    thank you, cool, hm+, um+, ah, sorry, continue, go ahead, fix, add, implement, create, update, review, look, have a look,
    take a look, investigate, check, run, commit, push, remove, change, refactor, debug, find, try, see`)}`,
]);

/** Words that begin a statement. A sentence that begins with any other word is likely to be an imperative. */
export const STATEMENT_START: RegExp = compile([
  `^[^\\p{L}]{0,8}${anyWord(`i, i'm, i've, we, we're, we've, it, it's, this, that, that's, these, those, there, there's, they,
    the, a, an, so, but, and, or, then, here, here's, currently, because, which, in, on, at, as, like`)}`,
]);
