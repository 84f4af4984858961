import type { Frame, Outcome } from "../analysis/scope.ts";
import { isKnown } from "../analysis/unknowns.ts";
import { Call } from "./call.ts";
import { describeCall } from "./describe-call.ts";
import { findProgram } from "./tables/index.ts";
import { traceCall } from "./tracing.ts";
import { apply, LOOKS, UNKNOWN } from "./usage.ts";
import { followLikelyCommand, runScriptFile } from "./wrappers.ts";

// `./test` is the project's own script, and `/usr/bin/test` is the program of that name.
const INSTALLED =
  /(^|\/)(s?bin|\.bin|shims|Scripts)\/[^/]+$|^[^/]+$|cuecard[^/]*$|\/(gradlew|mvnw)$|^(\/|[A-Za-z]:\/).*\.exe$/;

/** Records what a program does with these arguments. */
export function runProgram(argv: string[], frame: Frame): Outcome[] {
  const [path, ...args] = argv;
  if (path === undefined) return [{ scope: frame.scope }];
  const { analysis } = frame;
  const name = path.slice(path.lastIndexOf("/") + 1).replace(/\.(exe|cmd)$/i, "");
  const call = new Call(name, frame);
  const isInstalled = path.length < 1024 && INSTALLED.test(path) && isKnown(name);
  const entry = isInstalled ? findProgram(name) : undefined;

  if (isInstalled && asksForHelp(args) && name !== "echo") apply(LOOKS, call, args);
  else if (entry) apply(entry, call, args);
  else if (path.includes("/") && isKnown(path)) runScriptFile(call, path, args);
  else {
    if (!isKnown(path)) call.mention(path);
    apply(UNKNOWN, call, args);
    followLikelyCommand(call, args);
  }

  call.finish(args);
  traceCall(call, args);
  const words = argv.map((word) => analysis.unknowns.show(word));
  if (call.isWrapper && call.effect === "none") analysis.wrappers.push(words);
  else analysis.addProgram(words, call.effect, describeCall(call, argv));
  return [{ scope: frame.scope }];
}

function asksForHelp(args: string[]): boolean {
  return args.length === 1 && /^(--help|--?version|-V)$/.test(args[0] ?? "");
}
