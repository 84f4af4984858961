export type Expression =
  | { type: "constant"; value: string | number }
  /** A string with variables or subexpressions in it. */
  | { type: "text"; parts: Expression[] }
  /** The name is in lower case, and keeps a prefix such as `env:`. */
  | { type: "variable"; name: string }
  | { type: "list"; items: Expression[] }
  /** `( )`, `$( )` or `@( )`. */
  | { type: "group"; body: Statement[]; isList: boolean }
  | { type: "table"; entries: [key: Expression, value: Statement][] }
  | { type: "block"; block: Block }
  | { type: "type"; name: string }
  | { type: "cast"; name: string; operand: Expression }
  | { type: "unary"; operator: string; operand: Expression }
  | { type: "binary"; operator: string; left: Expression; right: Expression }
  /** A property, or with `args` a call of a method. */
  | { type: "member"; target: Expression; name: Expression; args?: Expression[] }
  | { type: "index"; target: Expression; index: Expression };

/** A script block, or the body of a function or a script. */
export interface Block {
  parameters: Parameter[];
  body: Statement[];
  source: string;
}

export interface Parameter {
  name: string;
  isSwitch: boolean;
  takesPipeline: boolean;
  fallback?: Expression;
}

/** `-Name` has only a parameter, `value` only a value, and `-Name:value` both. */
export interface ArgumentNode {
  parameter?: string;
  value?: Expression;
  /** Whether it is `@name`, which spreads a table or a list. */
  isSplat?: boolean;
}

export interface Redirection {
  /** Whether it takes the output, and not only errors or warnings. */
  takesOutput: boolean;
  appends: boolean;
  target: Expression;
}

export interface CommandNode {
  type: "command";
  name: Expression;
  args: ArgumentNode[];
  /** Whether it follows a dot, and so runs in the caller's scope. */
  isDotted: boolean;
}

export interface Stage {
  source: CommandNode | Expression;
  redirections: Redirection[];
}

export type Statement =
  | { type: "pipeline"; stages: Stage[] }
  | { type: "assignment"; target: Expression; operator: string; value: Statement }
  | { type: "sequence"; body: Statement[] }
  /** What runs only after a failure: a `catch`, or the right side of `||`. */
  | { type: "fallback"; body: Statement[] }
  | { type: "if"; condition: Expression; body: Statement[]; otherwise: Statement[] }
  | { type: "while"; condition: Expression; body: Statement[]; step: Statement[] }
  | { type: "foreach"; variable: string; items: Expression; body: Statement[] }
  /** The part of a function that runs for each object of its input. */
  | { type: "process"; body: Statement[] }
  | { type: "parameters"; parameters: Parameter[] }
  | { type: "function"; name: string; block: Block }
  | { type: "jump"; keyword: string; body: Statement[] };

export function createConstant(value: string | number): Expression {
  return { type: "constant", value };
}

export function createGroup(body: Statement[]): Expression {
  return { type: "group", body, isList: false };
}

export function createStatement(source: CommandNode | Expression): Statement {
  return { type: "pipeline", stages: [{ source, redirections: [] }] };
}

export function createBlock(body: Statement[], source: string): Block {
  const parameters = body.flatMap((statement) => (statement.type === "parameters" ? statement.parameters : []));
  return { parameters, body, source };
}
