import {
  type Block,
  createBlock,
  createConstant,
  createGroup,
  createStatement,
  type Expression,
  type Statement,
} from "./nodes.ts";
import { Scanner } from "./scanner.ts";

export const NUMBER: RegExp = /(?:0x[\da-f]+|(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?)[dl]?(?:[kmgtp]b)?(?!\w)/iy;
export const VARIABLE: RegExp = /\$(?:\{[^}]*\}|(?:\w+:(?!:))?[\p{L}\d_]+|[$?^])/uy;

/** The binary operators, from the loosest to the tightest. */
const OPERATORS = [
  /-(?:and|or|xor)\b/iy,
  /-(?:band|bor|bxor|shl|shr)\b/iy,
  /-(?:[ci]?(?:eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in)|replace|split)|join|isnot|is|as)\b/iy,
  /\?\?(?!=)/y,
  /[+-](?!=)(?![a-z])/iy,
  /[*/%](?![=>])/y,
  /-f\b/iy,
  /\.\./y,
];

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", "0": "\0", "\n": "" };

/** Parses PowerShell's expressions. They may hold statements, which a subclass parses. */
export abstract class ExpressionParser extends Scanner {
  /** Parses statements up to a closing bracket, and moves past it. */
  abstract parseStatements(closer: RegExp): Statement[];

  abstract parseStatement(): Statement;

  /** Among the arguments of a method, a comma ends the expression and makes no list. */
  parseExpression(allowsList = true): Expression {
    const condition = this.#parseBinary(0, allowsList);
    if (!this.take(/\?(?=\s)/y)) return condition;
    this.skipLines();
    const body = [createStatement(this.budget.nested(() => this.parseExpression(allowsList)))];
    this.skipLines();
    this.expect(/:/y);
    this.skipLines();
    const otherwise = [createStatement(this.budget.nested(() => this.parseExpression(allowsList)))];
    return createGroup([{ type: "if", condition, body, otherwise }]);
  }

  #parseBinary(level: number, allowsList: boolean): Expression {
    const pattern = OPERATORS[level];
    if (!pattern) return allowsList ? this.parseList(() => this.#parseUnary()) : this.#parseUnary();
    let left = this.#parseBinary(level + 1, allowsList);
    for (;;) {
      this.skipSpace();
      const operator = this.take(pattern)?.toLowerCase();
      if (!operator) return left;
      this.skipLines();
      left = { type: "binary", operator, left, right: this.#parseBinary(level + 1, allowsList) };
    }
  }

  /** Parses one item, or several with commas between them. */
  parseList(parseItem: () => Expression): Expression {
    const first = parseItem();
    const items = [first];
    for (this.skipSpace(); this.take(/,/y); this.skipSpace()) {
      this.skipLines();
      items.push(parseItem());
    }
    return items.length === 1 ? first : { type: "list", items };
  }

  #parseUnary(): Expression {
    const parseOperand = (): Expression => {
      this.skipSpace();
      return this.budget.nested(() => this.#parseUnary());
    };
    const operator = this.take(/-(?:not|bnot|join|split)\b|\+\+|--|[-+!,]/iy)?.toLowerCase();
    if (operator === ",") return { type: "list", items: [parseOperand()] };
    if (operator) return { type: "unary", operator, operand: parseOperand() };
    if (!this.sees(/\[/y)) return this.parsePostfix(this.parsePrimary());

    const name = this.takeBracketed();
    const isCast = this.sees(/[ \t]*(?:[$("'[\d]|@[({"']|\{(?<=\]\{))/y);
    return isCast ? { type: "cast", name, operand: parseOperand() } : this.parsePostfix({ type: "type", name });
  }

  /** Parses the properties, calls and indexes that follow a value. */
  parsePostfix(start: Expression): Expression {
    let target = start;
    for (;;) {
      const step = this.take(/[ \t]*(?:\+\+|--)(?=[ \t]*(?:[\n;)}\]]|$))|\+\+|--(?![\w$(])/y)?.trim();
      if (step) return { type: "unary", operator: step, operand: target };
      if (this.take(/\??\[/y)) {
        target = { type: "index", target, index: createGroup(this.parseStatements(/\]/y)) };
      } else if (this.take(/(?:\??\.\n?|::)(?=[\p{L}_$"'(])|\.\n[ \t]+/uy)) {
        const word = this.take(/[\p{L}\d_]+/uy);
        const name = word === undefined ? this.parsePrimary() : createConstant(word);
        const args = this.#parseMethodArguments();
        target = args ? { type: "member", target, name, args } : { type: "member", target, name };
      } else return target;
    }
  }

  #parseMethodArguments(): Expression[] | undefined {
    if (this.sees(/\{/y)) return [this.parsePrimary()];
    if (!this.take(/\(/y)) return undefined;
    const args: Expression[] = [];
    for (this.skipLines(); !this.take(/\)/y); this.skipLines()) {
      args.push(this.budget.nested(() => this.parseExpression(false)));
      this.takeAfterLines(/,/y);
    }
    return args;
  }

  parsePrimary(): Expression {
    const opener = this.take(/[$@]?\(/y);
    if (opener) return { type: "group", body: this.parseStatements(/\)/y), isList: opener === "@(" };
    if (this.take(/@\{/y)) return this.budget.nested(() => this.#parseTable());
    if (this.sees(/\{/y)) return { type: "block", block: this.parseBlock() };
    return this.#parseString() ?? this.#parseVariable() ?? createConstant(parseNumber(this.expect(NUMBER)));
  }

  parseBlock(): Block {
    this.skipLines();
    this.expect(/\{/y);
    const start = this.at;
    const body = this.parseStatements(/\}/y);
    return createBlock(body, this.source.slice(start, this.at - 1));
  }

  #parseTable(): Expression {
    const entries: [Expression, Statement][] = [];
    for (;;) {
      do this.skipLines();
      while (this.take(/;/y));
      if (this.take(/\}/y)) return { type: "table", entries };
      const word = this.take(/[\p{L}\d_][\p{L}\d_.-]*/uy);
      const key = word === undefined ? this.#parseUnary() : createConstant(word);
      this.skipSpace();
      this.expect(/=/y);
      this.skipLines();
      entries.push([key, this.parseStatement()]);
    }
  }

  #parseVariable(): Expression | undefined {
    const text = this.take(VARIABLE);
    return text === undefined ? undefined : { type: "variable", name: text.replace(/^\$\{?|\}$/g, "").toLowerCase() };
  }

  #parseString(): Expression | undefined {
    if (this.take(/@'[ \t]*(?=\n)/y)) return createConstant(this.expect(/[\s\S]*?\n'@/y).slice(1, -3));
    if (this.take(/'/y))
      return createConstant(
        this.expect(/[^']*(?:''[^']*)*'/y)
          .slice(0, -1)
          .replaceAll("''", "'"),
      );
    if (this.take(/@"[ \t]*(?:\n(?!"@)|(?=\n))/y)) return this.#parseText(/\n"@/y, /[^`$\n]+|[$\n]/y);
    if (this.take(/"/y)) return this.#parseText(/"(?!")/y, /[^`$"]+|\$|""/y);
    return undefined;
  }

  #parseText(end: RegExp, plain: RegExp): Expression {
    const parts: Expression[] = [];
    while (!this.take(end))
      parts.push(this.#parseExpansion() ?? createConstant(this.expect(plain).replace(/^""$/, '"')));
    return { type: "text", parts };
  }

  /** Parses an argument with no quotes around it, though it may have some inside. */
  parseWord(): Expression {
    const parts: Expression[] = [];
    do {
      const quoted = this.sees(/['"]/y) ? this.#parseString() : undefined;
      parts.push(quoted ?? this.#parseExpansion() ?? createConstant(this.expect(/[^\s;|&(){},'"`$]+|\$/y)));
    } while (this.sees(/(?!`\n)[^\s;|&(){},]/y));
    return { type: "text", parts };
  }

  #parseExpansion(): Expression | undefined {
    const escaped = this.take(/`[\s\S]/y)?.slice(1);
    if (escaped !== undefined) return createConstant(ESCAPES[escaped] ?? escaped);
    return this.sees(/\$\(/y) ? this.parsePrimary() : this.#parseVariable();
  }
}

/** A number, which may end in a unit such as `KB`. */
export function parseNumber(text: string): number {
  if (/^0x/i.test(text)) return Number.parseInt(text, 16);
  const unit = /([kmgtp])b$/i.exec(text)?.[1]?.toLowerCase();
  return Number.parseFloat(text) * 1024 ** (unit ? "kmgtp".indexOf(unit) + 1 : 0);
}
