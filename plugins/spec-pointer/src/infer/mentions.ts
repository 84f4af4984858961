import { posix } from "node:path";
import { withoutPaths } from "../search/terms.ts";
import { isSourceFile } from "./file-names.ts";

/** A path or a name in code that a text mentions, in lower case, with how firmly the text ties itself to it. */
export type Mention = [text: string, weight: number];

const MAX_LINE_LENGTH = 2000;

const CREATES = /\b(creat|implement|new\b|introduc|scaffold|defin)|新建|新增|创建|作成|実装|생성|구현|신규/i;
const LEAVES_ALONE = /\b(existing|unchanged|untouched|reuse[sd]?|no changes?)\b|现有|不变|既存|기존/i;
const RULES_OUT = /\b(out of scope|(do not|don't|never|without) (touch|chang|modify|edit))/i;

/** Most lines are plain prose, and this passes over them quickly. */
const MAY_HOLD_CODE = /[/\\_]|\.[\w{]|[a-z\d][A-Z]|[A-Z]{2}[a-z]/;
const LATIN_RUN = /[\w@+$~.*/\\[\]()\u00c0-\u024f-]+/g;
const IDENTIFIER = /\b(?:[A-Za-z][a-z\d]*(?:[A-Z]+[a-z\d]+)+|[A-Z]{2,}[a-z]{2,}\w*|[a-z\d]+(?:_[a-z\d]+)+)\b/g;
const TREE_ENTRY = /^([\s│|]*)[├└|`+][─-]+ *([^\s#]+)/;

/** The paths and names that a Markdown text mentions, up to `limit`. Paths are kept before names. */
export function findMentions(text: string, limit: number): Mention[] {
  const found = new Map<string, { best: number; count: number }>();
  const lines = spellOutTrees(text.normalize().split("\n"));
  for (const line of lines) {
    if (!MAY_HOLD_CODE.test(line) || RULES_OUT.test(line)) continue;
    const weight = weighLine(line);
    for (const mention of findLineMentions(line)) {
      const { best, count } = found.get(mention) ?? { best: 0, count: 0 };
      found.set(mention, { best: Math.max(best, weight), count: count + 1 });
    }
  }
  const mentions = [...found].map(([mention, { best, count }]): Mention => {
    const weight = best * (1 + Math.log(count) / 4);
    return [mention, Math.round(weight * 100) / 100];
  });
  const rank = ([mention, weight]: Mention): number => weight + (/[./]/.test(mention) ? 1 : 0);
  return mentions.sort((one, other) => rank(other) - rank(one)).slice(0, limit);
}

/** The paths and names on one line, each once. */
export function findLineMentions(wholeLine: string): Set<string> {
  const line = wholeLine
    .slice(0, MAX_LINE_LENGTH)
    .replace(/\bhttps?:\S+/g, " ")
    .replaceAll("](", "] (");
  const quoted = Array.from(line.matchAll(/`([^`]+)`/g), ([, code = ""]) => code).flatMap(expandBraces);
  // Chinese and Japanese put no space around a path, and a path may itself be written in any script.
  const spaced = /[^ -~]/.test(line) ? line.split(/[\s`,，。：:、（）]+/) : [];
  const paths = [...quoted, ...spaced, ...(line.match(LATIN_RUN) ?? [])].flatMap((word) => parsePath(word) ?? []);
  const prose = withoutPaths(line).replace(/[\w.-]+/g, (word) => (isSourceFile(word) ? " " : word));
  const names = prose.match(IDENTIFIER) ?? [];
  return new Set([...paths, ...names].map((mention) => mention.toLowerCase()));
}

function weighLine(line: string): number {
  if (CREATES.test(line)) return 1.4;
  return LEAVES_ALONE.test(line) ? 0.7 : 1;
}

function expandBraces(code: string): string[] {
  const [, before, choices, after] = /^([^{\s]*)\{([^{}]*,[^{}]*)\}(\S*)$/.exec(code) ?? [];
  return choices ? choices.split(",").map((choice) => `${before}${choice.trim()}${after}`) : [code];
}

/** The word as a path, if it reads as one. Of a pattern, the directory that it lies in. */
function parsePath(word: string): string | undefined {
  if (word.length > 300 || !/[./\\]/.test(word) || /[=;<>"'{}|:#]/.test(word)) return undefined;
  const path = trimPunctuation(word.replaceAll("\\", "/"))
    .replace(/^.*(\.\.\.|…)\//, "")
    .replace(/^((\.\.?|@|~|\$lib)?\/)+/, "")
    .replace(/\/[^/]*\*.*/, "/");
  if (!/\p{L}/u.test(path) || path.includes("*")) return undefined;
  if (path.includes("/")) return path;
  if (isSourceFile(path)) return path;
  const isModuleName = /^([A-Z]\w+\.)+[A-Z]\w+$|^([a-z_]{2,}\.){2,}\w{2,}$/.test(path);
  if (isModuleName) return path.replaceAll(".", "/");
  return /^\.(ya?ml|toml|json|xml|ini|conf)$/.test(posix.extname(path)) ? path : undefined;
}

/** Takes off the marks of the sentence around a path. Brackets inside it stay, as in `app/(shop)/[id]/page.tsx`. */
function trimPunctuation(word: string): string {
  const bare = word.replace(/^\*\*(?!\/)/, "").replace(/(?<!\/\**)[.*)\]]+$/, "");
  const opensInside = /^(\([^)]*\)|\[[^\]]*\])\//.test(bare);
  return opensInside ? bare : bare.replace(/^[([]+/, "");
}

/** Rewrites each leaf of a drawn directory tree as its whole path. The directories above a leaf are only its address. */
function spellOutTrees(lines: string[]): string[] {
  let above: { column: number; name: string }[] = [];
  return lines.map((line, position) => {
    const [entry, indent = "", name = ""] = TREE_ENTRY.exec(line) ?? [];
    const nextIndent = TREE_ENTRY.exec(lines[position + 1] ?? "")?.[1];
    if (entry === undefined) {
      if (/^\s*│[\s│]*(#|$)/.test(line)) return line;
      const top = nextIndent === undefined ? undefined : /^\s*(\S+\/)(\s|$)/.exec(line)?.[1];
      above = top ? [{ column: -1, name: top }] : [];
      return top ? "" : line;
    }
    above = [...above.filter(({ column }) => column < indent.length), { column: indent.length, name }];
    if (nextIndent !== undefined && nextIndent.length > indent.length) return "";
    return posix.join(...above.map((part) => part.name)) + line.slice(entry.length);
  });
}
