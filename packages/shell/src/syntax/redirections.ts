import type { HereDoc, Redirection } from "unbash";
import { FileAccess } from "../analysis/file-access.ts";
import { type Frame, joinOutput, type Outcome } from "../analysis/scope.ts";
import { memoized, type Stream } from "../analysis/unknowns.ts";
import { TERMINAL } from "../programs/tracing.ts";
import { expandParts, expandText, expandWord } from "./words.ts";

/** Records the files that redirections open, and runs `command` with its input and output where they lead. */
export function withRedirections(
  redirections: readonly Redirection[],
  frame: Frame,
  command: (frame: Frame) => Outcome[],
): Outcome[] {
  if (redirections.length === 0) return command(frame);
  const { analysis } = frame;
  const { flow } = analysis;
  const files = new FileAccess(analysis, frame.scope.cwd);
  const made = new Map<string, Stream[]>();
  let { input, output } = frame;

  for (const redirection of redirections) {
    if (redirection.type !== "Redirect") {
      const text =
        redirection.type === "HereDoc"
          ? hereDocument(redirection, frame)
          : `${redirection.target ? expandText(redirection.target, frame) : ""}\n`;
      input = flow.mark(() => text, flow.traceText(text));
      continue;
    }
    const { operator, descriptor, target } = redirection;
    for (const path of target ? expandWord(target, frame) : []) {
      if (operator.endsWith("&") && /^(\d+-?|-)$/.test(path)) continue;
      if (operator.startsWith("<")) {
        files.read(path);
        input = memoized(() => files.contentOf(path));
        flow.mark(input, flow.traceFile(files.resolve(path)));
        if (operator !== "<>") continue;
      }
      const absolute = files.write(path);
      if (descriptor && (descriptor.type !== "FileDescriptor" || descriptor.value !== 1)) continue;
      output = TERMINAL.test(path) ? flow.screen : [];
      if (!absolute) continue;
      const earlier = operator.endsWith(">>") ? analysis.disk.madeFiles.get(absolute) : undefined;
      if (earlier) output.push(earlier);
      // What is appended to a file on disk is not the whole of it.
      else if (operator.endsWith(">>") && analysis.disk.exists(absolute))
        output.push(() => `${analysis.unknowns.add(path)}\n`);
      made.set(absolute, output);
    }
  }

  const outcomes = command({ ...frame, input, output });
  for (const [path, printed] of made) {
    analysis.disk.madeFiles.set(path, joinOutput(analysis, printed));
    flow.fill(path, flow.traceStreams(printed));
  }
  // A redirection can fail, so even `true` may not succeed.
  return outcomes.map((outcome) => (outcome.succeeded && made.size > 0 ? { scope: outcome.scope } : outcome));
}

function hereDocument({ body, delimiter, operator }: HereDoc, frame: Frame): string {
  let text = body.text;
  if (body.parts) text = expandParts(body.parts, frame);
  else if (!delimiter?.quoted) text = text.replace(/\\([$`\\])|\\\n/g, "$1");
  return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
}
