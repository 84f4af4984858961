import { ExpressionParser, NUMBER, VARIABLE } from "./expression-parser.ts";
import {
  type ArgumentNode,
  type CommandNode,
  createConstant,
  type Expression,
  type Redirection,
  type Stage,
  type Statement,
} from "./nodes.ts";

const COMMAND_END = /[\n;|)}&]|$/y;

/** Parses pipelines, and the commands in them, whose arguments are words and not expressions. */
export abstract class PipelineParser extends ExpressionParser {
  /** Parses an assignment, or pipelines joined by `&&` and `||`. */
  parseChain(): Statement {
    const body = [this.#parsePipeline()];
    for (let joiner = this.take(/&&|\|\|/y); joiner; joiner = this.take(/&&|\|\|/y)) {
      this.skipLines();
      const next = this.#parsePipeline();
      body.push(joiner === "||" ? { type: "fallback", body: [next] } : next);
    }
    // A last `&` makes it a background job.
    this.take(/&/y);
    return body.length === 1 && body[0] ? body[0] : { type: "sequence", body };
  }

  #parsePipeline(): Statement {
    const first = this.#parseStage();
    const operator = this.take(/(?:[-+*/%]|\?\?)?=/y);
    if (operator && first.source.type !== "command") {
      this.skipLines();
      const value = this.budget.nested(() => this.parseStatement());
      return { type: "assignment", target: first.source, operator: operator.slice(0, -1), value };
    }
    const stages = [first];
    while (this.takeAfterLines(/\|(?!\|)/y)) {
      this.skipLines();
      stages.push(this.#parseStage());
    }
    return { type: "pipeline", stages };
  }

  #parseStage(): Stage {
    const redirections: Redirection[] = [];
    const isExpression = this.sees(/[$(@"'[{!+,-]/y) || this.sees(NUMBER);
    if (!isExpression) return { source: this.#parseCommand(redirections), redirections };
    const source = this.parseExpression();
    do this.skipSpace();
    while (this.#parseRedirection(redirections));
    return { source, redirections };
  }

  #parseCommand(redirections: Redirection[]): CommandNode {
    const operator = this.take(/&|\.(?=[\s$("'{])/y);
    this.skipSpace();
    const name = operator ? this.parseArgumentValue() : this.parseWord();
    const args: ArgumentNode[] = [];
    for (this.skipSpace(); !this.sees(COMMAND_END); this.skipSpace()) {
      // `--%` hands the rest of the line to a program as it is.
      if (this.take(/--%(?=\s)/y)) args.push(...splitVerbatim(this.expect(/[^\n|]*/y)));
      else if (!this.#parseRedirection(redirections)) args.push(this.#parseArgument());
    }
    return { type: "command", name, args, isDotted: operator === "." };
  }

  #parseRedirection(redirections: Redirection[]): boolean {
    if (this.take(/[1-6*]>&[12]/y)) return true;
    const operator = this.take(/[1-6*]?>>?/y);
    if (!operator) return false;
    this.skipSpace();
    const takesOutput = !/^[2-6]/.test(operator);
    redirections.push({ takesOutput, appends: operator.endsWith(">>"), target: this.parseArgumentValue() });
    return true;
  }

  #parseArgument(): ArgumentNode {
    const splat = this.take(/@\w+(?=[\s;|)}]|$)/y);
    if (splat) return { value: { type: "variable", name: splat.slice(1).toLowerCase() }, isSplat: true };
    const parameter = this.take(/-[a-z_]\w*(?=[\s:;|&(){}]|$)/iy)?.slice(1);
    if (parameter !== undefined && !this.take(/:/y)) return { parameter };
    this.skipSpace();
    const value = this.parseList(() => this.parseArgumentValue());
    return parameter === undefined ? { value } : { parameter, value };
  }

  parseArgumentValue(): Expression {
    const start = this.at;
    // In `$dir\name` the variable only begins a word.
    const beginsWord = this.take(VARIABLE) !== undefined && this.sees(/[^\s;|&(){},.[]/y);
    this.at = start;
    const isValue = this.sees(/[("'{]|\$\(|@[({"']/y) || (this.sees(VARIABLE) && !beginsWord);
    return isValue ? this.parsePostfix(this.parsePrimary()) : this.parseWord();
  }
}

function splitVerbatim(text: string): ArgumentNode[] {
  const words = text.match(/(?:"[^"]*"|\S)+/g) ?? [];
  return words.map((word) => ({ value: createConstant(word.replaceAll('"', "")) }));
}
