import type { Analysis } from "../../analysis/analysis.ts";
import { MAX_COMMAND_LENGTH, OverBudget } from "../../analysis/budget.ts";
import { VARIABLE } from "./expression-parser.ts";
import {
  type Block,
  createBlock,
  createConstant,
  createGroup,
  createStatement,
  type Expression,
  type Parameter,
  type Statement,
} from "./nodes.ts";
import { PipelineParser } from "./pipeline-parser.ts";
import { ParseError } from "./scanner.ts";

const KEYWORD =
  /(?:if|foreach|for|while|param)(?=\s*\()|(?:do|try|trap|begin|process|end|clean)(?=\s*\{)|(?:switch|function|filter|class|enum|using|return|throw|exit|break|continue)(?![\w.\\/-])/iy;

const CURRENT: Expression = { type: "variable", name: "_" };

/** Parses a script. After an error the command is not understood, and the statements before it are kept. */
export function parseScript(source: string, analysis: Analysis): Block {
  if (source.length > MAX_COMMAND_LENGTH) throw new OverBudget("The command is too long.");
  analysis.budget.spend(source.length * 2);
  const body: Statement[] = [];
  try {
    new Parser(source, analysis.budget).parseInto(body, /$/y);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    analysis.understood = false;
  }
  return createBlock(body, source);
}

/** Parses PowerShell's statements. */
class Parser extends PipelineParser {
  override parseStatements(closer: RegExp): Statement[] {
    return this.budget.nested(() => this.parseInto([], closer));
  }

  parseInto(body: Statement[], closer: RegExp): Statement[] {
    for (this.skipLines(); this.take(closer) === undefined; this.skipLines()) {
      if (!this.take(/;/y)) body.push(this.parseStatement());
    }
    return body;
  }

  override parseStatement(): Statement {
    // A loop's label and an attribute such as `[CmdletBinding()]` change nothing that is followed.
    this.take(/:\w+\s+/y);
    for (; this.sees(/\[[\w.]+\(/y); this.skipLines()) this.takeBracketed();

    const keyword = this.take(KEYWORD)?.toLowerCase();
    this.skipSpace();
    switch (keyword) {
      case undefined:
        return this.parseChain();
      case "if":
        return this.#parseIf();
      case "foreach":
        return this.#parseForeach();
      case "for":
        return this.#parseFor();
      case "while":
        return { type: "while", condition: this.#parseCondition(), body: this.parseBlock().body, step: [] };
      case "do":
        return this.#parseDo();
      case "switch":
        return this.#parseSwitch();
      case "try":
        return this.#parseTry();
      case "trap":
        return { type: "fallback", body: this.parseBlock().body };
      case "process":
        return { type: "process", body: this.parseBlock().body };
      case "begin":
      case "end":
      case "clean":
        return { type: "sequence", body: this.parseBlock().body };
      case "param":
        return { type: "parameters", parameters: this.#parseParameters() };
      case "function":
      case "filter":
        return this.#parseFunction(keyword === "filter");
      case "class":
      case "enum":
        this.expect(/[^{]*/y);
        this.takeBracketed();
        return { type: "sequence", body: [] };
      case "using":
        this.expect(/(?:namespace|assembly)\b[^\n;]*/iy);
        return { type: "sequence", body: [] };
      default:
        return this.#parseJump(keyword);
    }
  }

  #parseJump(keyword: string): Statement {
    // A jump to a label is not followed.
    if (/^(break|continue)$/.test(keyword) && this.take(/\w+/y)) return { type: "sequence", body: [] };
    return { type: "jump", keyword, body: this.sees(/[\n;)}]|$/y) ? [] : [this.parseChain()] };
  }

  #parseCondition(): Expression {
    this.skipLines();
    this.expect(/\(/y);
    return createGroup(this.parseStatements(/\)/y));
  }

  #parseIf(): Statement {
    const condition = this.#parseCondition();
    const { body } = this.parseBlock();
    const next = this.takeAfterLines(/else(?:if)?\b/iy)?.toLowerCase();
    if (next === "elseif")
      return { type: "if", condition, body, otherwise: [this.budget.nested(() => this.#parseIf())] };
    return { type: "if", condition, body, otherwise: next ? this.parseBlock().body : [] };
  }

  #parseForeach(): Statement {
    this.expect(/\s*\(\s*/y);
    const variable = this.expect(VARIABLE).slice(1).toLowerCase();
    this.expect(/\s+in\b/iy);
    const items = createGroup(this.parseStatements(/\)/y));
    return { type: "foreach", variable, items, body: this.parseBlock().body };
  }

  #parseFor(): Statement {
    this.expect(/\s*\(/y);
    const start = this.parseStatements(/;/y);
    const test = this.parseStatements(/;/y);
    const step = this.parseStatements(/\)/y);
    const condition = test.length > 0 ? createGroup(test) : createConstant(1);
    return { type: "sequence", body: [...start, { type: "while", condition, body: this.parseBlock().body, step }] };
  }

  #parseDo(): Statement {
    const { body } = this.parseBlock();
    this.skipLines();
    const isUntil = this.expect(/while|until/iy).toLowerCase() === "until";
    const test = this.#parseCondition();
    const condition: Expression = isUntil ? { type: "unary", operator: "!", operand: test } : test;
    // The first pass is a loop of its own, so that a `break` in it ends nothing else.
    const first: Statement = { type: "foreach", variable: "", items: createConstant(1), body };
    return { type: "sequence", body: [first, { type: "while", condition, body, step: [] }] };
  }

  /** A switch is a loop over its values, with an `if` for each clause. */
  #parseSwitch(): Statement {
    const flags = this.expect(/(?:-\w+\s+)*/y).toLowerCase();
    const operator = flags.includes("-r") ? "-match" : flags.includes("-w") ? "-like" : "-eq";
    const items = flags.includes("-f") ? readLines(this.parseArgumentValue()) : this.#parseCondition();
    this.skipLines();
    this.expect(/\{/y);

    const body: Statement[] = [];
    let matchesAny = createConstant(0);
    let fallback: Statement[] = [];
    while (!this.takeAfterLines(/;?\s*\}/y)) {
      this.takeAfterLines(/;/y);
      this.skipLines();
      if (this.take(/default(?=\s*\{)/iy)) {
        fallback = this.parseBlock().body;
        continue;
      }
      const label = this.parseArgumentValue();
      const condition: Expression =
        label.type === "block"
          ? createGroup(label.block.body)
          : { type: "binary", operator, left: CURRENT, right: label };
      body.push({ type: "if", condition, body: this.parseBlock().body, otherwise: [] });
      matchesAny = { type: "binary", operator: "-or", left: matchesAny, right: condition };
    }
    body.push({ type: "if", condition: matchesAny, body: [], otherwise: fallback });
    return { type: "foreach", variable: "_", items, body };
  }

  #parseTry(): Statement {
    const body = [...this.parseBlock().body];
    while (this.takeAfterLines(/catch\b[^{]*/iy)) body.push({ type: "fallback", body: this.parseBlock().body });
    if (this.takeAfterLines(/finally\b/iy)) body.push(...this.parseBlock().body);
    return { type: "sequence", body };
  }

  #parseFunction(isFilter: boolean): Statement {
    const name = this.expect(/[^\s({]+/y)
      .replace(/^\w+:/, "")
      .toLowerCase();
    const listed = this.sees(/\s*\(/y) ? this.#parseParameters() : [];
    const { parameters, body, source } = this.parseBlock();
    const block: Block = {
      parameters: [...listed, ...parameters],
      body: isFilter ? [{ type: "process", body }] : body,
      source,
    };
    return { type: "function", name, block };
  }

  #parseParameters(): Parameter[] {
    this.expect(/\s*\(/y);
    const parameters: Parameter[] = [];
    for (this.skipLines(); !this.take(/\)/y); this.skipLines()) {
      let attributes = "";
      for (; this.sees(/\[/y); this.skipLines()) attributes += ` ${this.takeBracketed().toLowerCase()} `;
      const parameter: Parameter = {
        name: this.expect(VARIABLE).slice(1).toLowerCase(),
        isSwitch: attributes.includes(" switch "),
        takesPipeline: attributes.includes("valuefrompipeline"),
      };
      if (this.takeAfterLines(/=\s*/y)) parameter.fallback = this.parseExpression(false);
      parameters.push(parameter);
      this.takeAfterLines(/,/y);
    }
    return parameters;
  }
}

function readLines(path: Expression): Expression {
  const name = createConstant("Get-Content");
  return createGroup([createStatement({ type: "command", name, args: [{ value: path }], isDotted: false })]);
}
