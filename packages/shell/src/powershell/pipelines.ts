import { FileAccess } from "../analysis/file-access.ts";
import { runCommand } from "./commands.ts";
import { writeContent } from "./file-changes.ts";
import { toPath } from "./paths.ts";
import type { Argument, Session } from "./session.ts";
import type { ArgumentNode, Redirection, Stage } from "./syntax/nodes.ts";
import { isKind, toList, toTexts, type Value } from "./values.ts";

/** Follows a pipeline one stage after another, and returns what the last gives. */
export function runPipeline(stages: Stage[], session: Session): Value[] {
  let piped: Value[] | undefined;
  for (const { source, redirections } of stages) {
    if (source.type === "command") {
      const name = session.interpreter.evaluate(source.name, session);
      const args = source.args.flatMap((node) => evaluateArgument(node, session));
      piped = runCommand(name, args, piped, session, source.isDotted);
    } else {
      const value = session.interpreter.evaluate(source, session);
      const isStep = source.type === "unary" && (source.operator === "++" || source.operator === "--");
      piped = isStep ? [] : toList(value);
    }
    for (const redirection of redirections) piped = redirect(redirection, piped, session);
  }
  return piped ?? [];
}

function evaluateArgument({ parameter, value: expression, isSplat }: ArgumentNode, session: Session): Argument[] {
  const value = expression && session.interpreter.evaluate(expression, session);
  if (!isSplat) return [{ parameter, value, isCommaList: expression?.type === "list" }];
  if (isKind(value, "table"))
    return [...value.entries.values()].map(([key, entry]) => ({ parameter: key, value: entry }));
  return toList(value).map((item) => ({ value: item }));
}

/** Returns the output that is left for the next stage. */
function redirect({ target, takesOutput, appends }: Redirection, output: Value[], session: Session): Value[] {
  const paths = toTexts(session.interpreter.evaluate(target, session)).map((text) => toPath(text, session));
  for (const location of session.locations) {
    const files = new FileAccess(session.analysis, location);
    for (const path of paths) {
      if (takesOutput) writeContent(files, path, output, appends, session);
      else files.write(path);
    }
  }
  return takesOutput ? [] : output;
}
