export type Language = "python" | "javascript" | "ruby" | "perl" | "php" | "lua";

export interface Token {
  /** A `command` is a string in backticks that the language hands to a shell. */
  kind: "name" | "string" | "command" | "symbol";
  text: string;
  /** For a string: whether it has code in it, as `f"{a}"` or `${a}` in a template has. */
  interpolates?: boolean;
  /** For a line break: how far the next line is indented. */
  indent?: number;
}

export const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };

const NAME = /[$@]?[A-Za-z_$][\w$]*|\d[\w]*/y;
const SYMBOL = /->|::|=>|[=!<>+]=+|\?\.|\.\.|[^ \t\r]/y;
const LINE_BREAK = /\n[ \t]*/y;
const SLASHED = /\/(?:\\.|\[[^\]\n]{1,100}\]|[^/\\\n]){1,500}\/[a-z]*/y;
const PERL_OPERATOR = /(?:s|tr|y)([/|#,!:])(?:(?:\\.|(?!\1)[^\\\n]){0,500}\1){2}[a-df-z]*(?![a-z])/y;
const PERL_QUOTE = /q[qwx]?(?:\{([^}]{0,999})\}|\(([^)]{0,999})\)|\[([^\]]{0,999})\]|\/([^/]{0,999})\/)/y;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t" };

/** Splits a short program into names, strings and symbols. It is tolerant: what it cannot place is a symbol. */
export function tokenize(source: string, language: Language): Token[] {
  const tokens: Token[] = [];
  const comment = language === "javascript" || language === "php" ? "//" : language === "lua" ? "--" : "#";
  const hasSlashed = language === "javascript" || language === "ruby" || language === "perl";
  const unclosed = new Set<string>();
  let at = 0;
  const take = (expression: RegExp): RegExpExecArray | null => {
    expression.lastIndex = at;
    const match = expression.exec(source);
    if (match) at = expression.lastIndex;
    return match;
  };
  const skipTo = (end: string): void => {
    at = source.includes(end, at) ? source.indexOf(end, at) : source.length;
  };
  const takeString = (char: string): boolean => {
    const quote = language === "python" && source.startsWith(char.repeat(3), at) ? char.repeat(3) : char;
    let end = unclosed.has(quote) ? source.length : at + quote.length;
    while (end < source.length && !source.startsWith(quote, end)) end += source[end] === "\\" ? 2 : 1;
    if (end >= source.length) return !unclosed.add(quote);
    const prefix =
      language === "python" && /^[rbfu]{1,2}$/i.test(tokens.at(-1)?.text ?? "") && /\w/.test(source.charAt(at - 1))
        ? (tokens.pop()?.text ?? "")
        : "";
    const text = source.slice(at + quote.length, end).replace(/\\(.)/gs, (_, next: string) => ESCAPES[next] ?? next);
    const isJavaScript = language === "javascript";
    const interpolates = language === "python" ? /f/i.test(prefix) : isJavaScript ? char === "`" : char !== "'";
    tokens.push({ kind: char === "`" && !isJavaScript ? "command" : "string", text, interpolates });
    at = end + quote.length;
    return true;
  };

  while (at < source.length) {
    const char = source.charAt(at);
    const last = tokens.at(-1);
    const expectsValue =
      !last ||
      (last.kind === "symbol" ? !")]".includes(last.text) : /^(if|unless|split|return|and|or)$/.test(last.text));
    if (" \t\r".includes(char)) at++;
    else if (char === "\n")
      tokens.push({ kind: "symbol", text: char, indent: (take(LINE_BREAK)?.[0].length ?? 1) - 1 });
    else if (source.startsWith(comment, at) && source[at - 1] !== "$") skipTo("\n");
    else if (comment === "//" && source.startsWith("/*", at)) skipTo("*/");
    else if ("\"'`".includes(char) && takeString(char)) continue;
    else if (
      (char === "/" && hasSlashed && expectsValue && take(SLASHED)) ||
      (language === "perl" && take(PERL_OPERATOR))
    ) {
      tokens.push({ kind: "name", text: "0" });
    } else {
      const quoted = language === "perl" ? take(PERL_QUOTE) : null;
      const name = quoted ? null : take(NAME);
      if (quoted)
        tokens.push({ kind: quoted[0].startsWith("qx") ? "command" : "string", text: quoted.slice(1).join("") });
      else tokens.push(name ? { kind: "name", text: name[0] } : { kind: "symbol", text: take(SYMBOL)?.[0] ?? char });
    }
  }
  return tokens;
}
