import { COST } from "../analysis/budget.ts";
import { isKnown } from "../analysis/unknowns.ts";
import type { Call } from "../programs/call.ts";
import { isListed } from "../programs/options.ts";
import { boundNames, type Definition, definitionAt } from "./definitions.ts";
import { behaviourOf, methodBehaviour } from "./functions.ts";
import { applyBehaviour, isMode, type Value } from "./library-calls.ts";
import { describeListing, mentionListedFiles } from "./listings.ts";
import { CLOSERS, type Language, type Token, tokenize } from "./tokens.ts";

const TAKES_TEXT =
  "print log puts write replace replaceAll sub gsub split includes startswith endswith exists existsSync";
const INTERPOLATIONS: Record<Language, RegExp> = {
  python: /\{([^{}]{1,200})\}/g,
  javascript: /\$\{([^{}]{1,200})\}/g,
  ruby: /#\{([^{}]{1,200})\}/g,
  perl: /(\$\w+)/g,
  php: /(\$\w+)/g,
  lua: /$^()/g,
};

/**
 * Follows a program in a scripting language far enough to see which files its library calls touch: it tracks
 * strings through variables, joins, path objects and its own functions. Where a target is lost, or a function is not known, every
 * path that the program spells out and does not simply read is a mention.
 */
export function followOneLiner(call: Call, source: string, language: Language, args: string[]): void {
  const reader = new Reader(call, language, args);
  const earlierTargets = call.analysis.unknownTargets.length;
  reader.follow(source);
  reader.followUncalled();
  mentionListedFiles(call, reader.listings, call.analysis.unknownTargets.slice(earlierTargets));
  if (!isKnown(source)) call.raise("unknown");
  if (!reader.hasLostTrack) return;
  const environment = [...new Set(source.match(/\b[A-Z][A-Z\d_]*\b/g))].flatMap((name) => call.variable(name) ?? []);
  for (const text of [...Array.from(reader.loose, (value) => value.text ?? ""), ...args, ...environment])
    call.mention(text);
}

class Reader {
  hasLostTrack = false;
  /** The strings that the program spells out, but for those handed straight to a function whose use of them is known. */
  readonly loose = new Set<Value>();
  /** Globs for the files that the program lists. */
  readonly listings: string[] = [];
  readonly #call: Call;
  readonly #language: Language;
  readonly #args: string[];
  #variables = new Map<string, Value>();
  /** The variables that have not been used since they were set. */
  #unused = new Set<string>();
  readonly #definitions = new Map<string, Definition>();
  readonly #uncalled = new Set<Definition>();
  /** The functions that are named without a call, as a callback is, or that call themselves. */
  readonly #handedOn = new Set<Definition>();
  readonly #running = new Set<Definition>();
  #tokens: Token[] = [];
  #at = 0;

  constructor(call: Call, language: Language, args: string[]) {
    this.#call = call;
    this.#language = language;
    this.#args = args;
  }

  follow(source: string): Value | undefined {
    this.#call.analysis.budget.spend(COST.word + source.length * 5);
    return this.#followTokens(tokenize(source, this.#language));
  }

  /** Follows the functions that may be called where it is not seen, with arguments that are not known. */
  followUncalled(): void {
    for (const definition of this.#uncalled) this.#followCall(definition, []);
    for (const definition of this.#handedOn) this.#followCall(definition, []);
  }

  #followTokens(tokens: Token[]): Value | undefined {
    const outer = [this.#tokens, this.#at] as const;
    [this.#tokens, this.#at] = [tokens, 0];
    const [value] = this.#call.analysis.budget.nested(() => this.#list(""));
    [this.#tokens, this.#at] = outer;
    return value;
  }

  /** Returns whether its body is put off until a call. Any other is followed where it stands. */
  #define(definition: Definition): boolean {
    const { name, header, callable } = definition;
    // A method is not what its bare name calls.
    if (name && !isListed(header[0]?.text ?? "", "self cls")) this.#definitions.set(name, definition);
    for (const { kind, text } of header) {
      if (kind === "string") this.loose.add({ text });
      else if (!callable) this.#variables.delete(text);
    }
    if (!callable) return false;
    this.#call.analysis.budget.spend(COST.command + callable.body.length * 50);
    this.#uncalled.add(definition);
    this.#at = callable.end;
    return true;
  }

  #followCall(definition: Definition, args: Value[]): void {
    if (this.#running.has(definition)) this.#handedOn.add(definition);
    if (!definition.callable || this.#running.has(definition)) return;
    const { parameters, body } = definition.callable;
    const outer = [this.#variables, this.#unused] as const;
    this.#call.analysis.budget.spend(COST.word + (this.#variables.size + body.length) * 10);
    [this.#variables, this.#unused] = [new Map(this.#variables), new Set()];
    const positional = args.filter((arg) => !arg.keyword);
    for (const [index, name] of parameters.entries()) {
      const value = args.find((arg) => arg.keyword === name) ?? positional[index];
      this.#variables.set(name, { ...value, keyword: undefined, literals: [] });
    }
    this.#uncalled.delete(definition);
    this.#running.add(definition);
    this.#followTokens(body);
    this.#running.delete(definition);
    [this.#variables, this.#unused] = outer;
  }

  #symbol(offset = 0): string {
    const token = this.#tokens[this.#at + offset];
    return token?.kind === "symbol" ? token.text : "";
  }

  /** The values between commas, up to `closer`. An expression of several terms has no known text. */
  #list(closer: string): Value[] {
    const values: Value[] = [];
    let terms: Value[] = [];
    const endItem = (): void => {
      const [only] = terms;
      if (only) values.push(terms.length === 1 ? only : { keyword: only.keyword, name: terms.at(-1)?.name });
      terms = [];
    };
    while (this.#at < this.#tokens.length) {
      const symbol = this.#symbol();
      if (
        closer === ";" &&
        (isListed(symbol, "; \n } )") ||
          (!symbol && isListed(this.#tokens[this.#at]?.text ?? "", "or and if unless for foreach do")))
      )
        break;
      if (symbol && !CLOSERS[symbol]) {
        this.#at++;
        if (symbol === closer) break;
        if (symbol === ",") endItem();
      } else terms.push(this.#expression(closer === ")"));
    }
    endItem();
    return values;
  }

  #expression(isArgument: boolean): Value {
    const token = this.#tokens[this.#at];
    if (token?.kind === "name" && (this.#symbol(1) === "=" || (isArgument && this.#symbol(1) === ":"))) {
      const isOneOfSeveral = this.#symbol(-1) === "," && this.#language !== "javascript";
      this.#at += 2;
      const value = this.#call.analysis.budget.nested(() => this.#expression(false));
      if (isArgument && this.#language !== "perl")
        return { ...value, keyword: token.text, literals: literalsOf([value]) };
      // One that is set again before any use, as in two branches, may be either.
      const isChoice = this.#unused.has(token.text) || isListed(this.#tokens[this.#at]?.text ?? "", "? | if or");
      const kept = isChoice || isOneOfSeveral ? { isPath: value.isPath } : { ...value, literals: [] };
      this.#variables.set(token.text, kept);
      if (value.text !== undefined) this.#unused.add(token.text);
      return value;
    }
    if (token?.kind === "name" && this.#symbol(1) === "+=") {
      this.#at += 2;
      const added = this.#call.analysis.budget.nested(() => this.#expression(false));
      this.#variables.set(token.text, { text: this.#join([this.#variables.get(token.text) ?? {}, added], "") });
      return {};
    }
    let value = this.#term();
    const joiners = this.#language === "perl" || this.#language === "php" ? "." : "+ / .. %";
    for (let symbol = this.#symbol(); symbol && isListed(symbol, joiners); symbol = this.#symbol()) {
      this.#at++;
      const right = this.#term();
      const hasText = (value.text ?? right.text) !== undefined && symbol !== "%";
      value = hasText
        ? { text: this.#join([value, right], symbol === "/" ? "/" : ""), isPath: value.isPath }
        : { isPath: value.isPath };
    }
    return value;
  }

  #term(): Value {
    const { budget } = this.#call.analysis;
    let receiver: Value | undefined;
    let value = this.#primary();
    for (;;) {
      budget.spend(COST.word * 2);
      const symbol = this.#symbol();
      const next = this.#tokens[this.#at + 1];
      const isDot = this.#language === "perl" || this.#language === "php" ? "-> ::" : ". ?. ::";
      if (symbol && isListed(symbol, isDot) && next?.kind === "name") {
        this.#at += 2;
        [receiver, value] = [value, { name: next.text, owner: value.name ?? "" }];
      } else if (symbol === "(") {
        this.#at++;
        value = this.#invoke(
          value,
          budget.nested(() => this.#list(")")),
          receiver,
        );
      } else if (symbol === "[") {
        this.#at++;
        value = this.#index(value, budget.nested(() => this.#list("]"))[0]);
      } else if (this.#isCallWithoutParentheses(value)) {
        value = this.#invoke(
          value,
          budget.nested(() => this.#list(";")),
          receiver,
        );
      } else return value;
    }
  }

  #primary(): Value {
    const token = this.#tokens[this.#at];
    const closer = CLOSERS[this.#symbol()];
    if (!token || (token.kind === "symbol" && !closer)) return {};
    const definition = definitionAt(this.#tokens, this.#at, this.#language);
    if (definition && this.#define(definition)) return {};
    this.#at++;
    if (closer) {
      const items = this.#call.analysis.budget.nested(() => this.#list(closer));
      return closer === "}" ? {} : closer === ")" && items.length === 1 ? (items[0] ?? {}) : { items };
    }
    if (token.kind === "name") return this.#named(token.text);
    const expand = (_: string, code: string): string => this.#join([this.follow(code) ?? {}], "");
    const text = token.interpolates ? token.text.replace(INTERPOLATIONS[this.#language], expand) : token.text;
    const value = { text };
    if (token.kind === "command") this.#call.runShell(text);
    else if (text.length < 1024 && !text.includes("\n")) this.loose.add(value);
    return token.kind === "command" ? {} : value;
  }

  #named(name: string): Value {
    // These give a variable a value that is not followed.
    if (isListed(name, "for lambda as")) {
      const names = boundNames(this.#tokens, this.#at);
      for (const bound of name === "as" ? names.slice(0, 1) : names) this.#variables.delete(bound);
    }
    const definition = this.#definitions.get(name);
    if (definition && this.#symbol() !== "(") this.#handedOn.add(definition);
    if (definition && this.#symbol() === "(") return { name };
    this.#unused.delete(name);
    return this.#variables.get(name) ?? { name };
  }

  #index(value: Value, index: Value | undefined): Value {
    if (/^\$?argv$/i.test(value.name ?? "")) {
      const skipped = this.#language === "perl" || this.#language === "ruby" ? 0 : 1;
      return { text: this.#args[Number(index?.name) - skipped] };
    }
    if (value.name === "Dir" && index) this.listings.push(...describeListing({ name: "glob" }, [index], undefined));
    if (value.name === "environ") return { text: this.#call.variable(index?.text ?? "") };
    return index?.text === undefined ? {} : { name: index.text, owner: value.name ?? "" };
  }

  #isCallWithoutParentheses({ name, owner }: Value): boolean {
    if (!name || (this.#language !== "ruby" && this.#language !== "perl")) return false;
    if (name === "glob" && !this.#symbol()) return true;
    const behaviour = behaviourOf(name, owner);
    return behaviour !== undefined && behaviour !== "pure" && !(behaviour === "path" && this.#symbol());
  }

  #invoke(callee: Value, given: Value[], receiver: Value | undefined): Value {
    const { name = "", owner } = callee;
    const definition = owner === undefined ? this.#definitions.get(name) : undefined;
    if (definition) {
      this.#followCall(definition, given);
      return {};
    }
    this.listings.push(...describeListing(callee, given, receiver));
    // `path.open("w")` shows by its mode what `path` is.
    const showsPath = (name === "open" && isMode(given[0])) || isPathMethod(name, given, this.#language);
    const isMethod = owner !== undefined && (receiver?.isPath === true || showsPath);
    const behaviour = (isMethod ? methodBehaviour(name) : undefined) ?? behaviourOf(name, owner);
    const actsOnReceiver =
      isMethod || (owner !== undefined && /^(write_|read_(text|bytes))/.test(name) && name !== "write_file");
    const args = actsOnReceiver ? [receiver ?? {}, ...given] : given;
    const [first] = args;
    this.#account(args.filter(({ keyword }) => /env_file$|^dotenv_path$/.test(keyword ?? "")));

    // Python's `fileinput` rewrites each file that it is given.
    if (args.some(({ keyword }) => keyword === "inplace") && isListed(name, "input FileInput")) {
      for (const file of first?.items ?? [first]) this.#call.write(this.#pathOf(file));
    }
    if (isListed(name, TAKES_TEXT) && behaviour === "pure") this.#account(args);
    if (behaviour === "pure") return {};
    if (behaviour === "path")
      return {
        text: this.#join(args, "/") || ".",
        isPath: isMethod || /Path/.test(name + owner),
        literals: literalsOf(args),
      };
    if (behaviour === "module" && first?.text !== undefined) {
      if (/^[./]/.test(first.text)) this.#readModule(first, first.text);
      return { name: first.text.replace(/^node:|\/promises$/g, "") };
    }
    if (behaviour === "evaluate" || (name === "exec" && this.#language === "python")) {
      if (first?.text !== undefined) return this.follow(first.text) ?? {};
    } else if (behaviour && behaviour !== "module") {
      applyBehaviour(this.#call, behaviour, args, (value) => this.#pathOf(value));
      this.#account(args);
      return {};
    }
    if (name === "chdir" && first?.text !== undefined) this.#call.enter(first.text);
    else {
      this.hasLostTrack = true;
      this.#call.raise("unknown");
    }
    return {};
  }

  #account(values: Value[]): void {
    for (const literal of literalsOf(values)) this.loose.delete(literal);
  }

  #readModule(value: Value, path: string): void {
    this.#call.read(path);
    this.#account([value]);
    if (!path.endsWith(".json")) this.#call.raise("unknown");
  }

  #pathOf(value: Value | undefined): string {
    const text = value?.text ?? this.#call.analysis.unknowns.add("…");
    this.hasLostTrack ||= !isKnown(text.charAt(0));
    return text;
  }

  #join(values: Value[], separator: string): string {
    const text = values.map((value) => value.text ?? this.#call.analysis.unknowns.add("…")).join(separator);
    this.#call.analysis.budget.spend(text.length);
    return text;
  }
}

/** In Python, a path's `rename` takes one argument, and that of `os` takes two. */
function isPathMethod(name: string, args: Value[], language: Language): boolean {
  return language === "python" && args.length === 1 && !args[0]?.keyword && name === "rename";
}

function literalsOf(values: Value[]): Value[] {
  return values.flatMap((value) => value.literals ?? [value]);
}
