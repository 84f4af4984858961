import type { Frame } from "../analysis/scope.ts";
import { callBlock } from "./blocks.ts";
import { evaluate } from "./expressions.ts";
import { type Argument, Session } from "./session.ts";
import { runStatements } from "./statements.ts";
import { parseScript } from "./syntax/parser.ts";
import { toTexts } from "./values.ts";

/** Follows PowerShell source in a new process. The frame's positional parameters are the script's arguments. */
export function runPowerShell(source: string, frame: Frame): void {
  const { analysis, scope } = frame;
  const session = new Session(frame, { run: runStatements, evaluate });
  const args = (scope.positional?.slice(1) ?? []).map(
    (word): Argument => (/^-[a-z]\w*$/i.test(word) ? { parameter: word.slice(1) } : { value: word }),
  );
  const input = frame.input === analysis.input ? undefined : [analysis.unknowns.add("$input", frame.input)];
  const output = callBlock(parseScript(source, analysis), args, input, session, true);

  const origins = output.flatMap((value) => session.trace(value));
  frame.output.push(analysis.flow.mark(() => `${toTexts(output).join("\n")}\n`, origins));
}
