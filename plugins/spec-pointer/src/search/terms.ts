import { stemmer } from "stemmer";

const UNSPACED = "\\u3040-\\u30ff\\u3400-\\u9fff";
const WORDS = new RegExp(
  `[${UNSPACED}]+|[A-Z]?[a-z\\u00df-\\u024f]+|[A-Z]+(?![a-z])|\\d+|[\\u0370-\\u1fff\\uac00-\\ud7af]+`,
  "g",
);
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`);

const ENGLISH_FILLER = new Set(
  `a about after an and any are as at be been before being but by can could did do does doing for from get gets had
  happen happens has have how i if in into is it its just me must my of on or our rather s should so some still such t
  than that the their them then there these they this to us was way ways we were what when where whether which while
  who why will with would you your`.split(/\s+/),
);
const CHINESE_FILLER =
  /怎么样|怎么办|怎么|怎样|什么样|什么|为何|如何|哪里|哪些|哪个|是否|(.)不\1|可以|时候|以后|之后|[吗呢吧的了]/g;

/** A question without the words that only make it a question. */
export function withoutFiller(question: string): string {
  return question
    .normalize("NFKC")
    .replace(CHINESE_FILLER, " ")
    .replace(/[a-z]+/gi, (word) => (ENGLISH_FILLER.has(word.toLowerCase()) ? " " : word));
}

/**
 * Makes a function that gives a text's terms in order: stems of words and of the humps of identifiers, and each pair
 * of neighbouring characters in scripts without spaces. It remembers stems, which take most of the time.
 */
export function createTermReader(): (text: string) => string[] {
  const stems = new Map<string, string>();
  return (text) => {
    const terms: string[] = [];
    for (const word of text.match(WORDS) ?? []) {
      let stem = stems.get(word);
      if (stem === undefined && IS_UNSPACED.test(word)) {
        for (let at = 0; at < Math.max(1, word.length - 1); at++) terms.push(word.slice(at, at + 2));
        continue;
      }
      if (stem === undefined) {
        stem = word.length > 40 ? word : stemmer(word);
        stems.set(word, stem);
      }
      terms.push(stem);
    }
    return terms;
  };
}

/** The `limit` most frequent of some terms, with their counts. Numbers, single letters and filler are left out. */
export function countTerms(terms: string[], limit: number): [term: string, count: number][] {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  const telling = [...counts].filter(([term]) => term.length > 1 && !/^\d/.test(term) && !ENGLISH_FILLER.has(term));
  return telling.sort((one, other) => other[1] - one[1]).slice(0, limit);
}

/** A text without its paths, whose parts would otherwise count as its words. */
export function withoutPaths(text: string): string {
  return text.replace(/[\w./\\-]+/g, (word) => (/[/\\]/.test(word) ? " " : word));
}
