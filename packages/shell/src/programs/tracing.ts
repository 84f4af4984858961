import { GENERATED, type Origin } from "../analysis/flow.ts";
import type { Call } from "./call.ts";
import { isListed } from "./options.ts";

/** Programs that print what they read, or their input, in some form. */
const PRINTERS =
  "cat tac more less head tail sort gsort shuf uniq bat batcat glow strings base32 base64 comm tsort look rev tr tee sponge envsubst grep egrep fgrep ggrep zgrep rg ag ack sed gsed awk gawk mawk nawk cut paste col fold fmt expand unexpand pr join column nl od hexdump hd xxd iconv dd diff sdiff diff3 colordiff delta difft jq gojq jaq yq tomlq xq xmllint zcat gzcat bzcat xzcat zstdcat zless sops gpg age findstr";

/** Programs that change the files that they name as their arguments say. */
const EDITORS = "sd ed red ex vi vim nvim patch apply_patch applypatch truncate";

const PRINTING_CODE = /print|console\.|stdout|stderr|var_dump|readfile\(|\b(puts|echo|say|pp?)\b/;

/** A path that leads to what the model is shown. */
export const TERMINAL: RegExp = /^(of=)?\/dev\/(stdout|stderr|tty|fd\/[12])$/;

/** Records where the text that a finished call prints and writes comes from. */
export function traceCall(call: Call, args: string[]): void {
  const { flow } = call.analysis;
  if (listsVariables(call, args)) {
    call.show([...flow.loaded]);
  } else if (call.name === "echo" || call.name === "printf") {
    call.show(flow.traceText(args.join(" ")));
  } else if (isListed(call.name, EDITORS)) {
    for (const path of call.written) flow.fill(path, []);
  } else if (call.inlineCode !== undefined || isListed(call.name, PRINTERS)) {
    const origins = traceInputs(call, args);
    for (const path of call.written) flow.fill(path, origins);
    if (printsContent(call, args)) call.show(origins);
  } else if (!call.isWrapper) {
    const copiesToTerminal = call.name === "cp" && TERMINAL.test(args.at(-1) ?? "");
    call.show(copiesToTerminal ? traceInputs(call, args) : [GENERATED]);
  }
}

function listsVariables(call: Call, args: string[]): boolean {
  if (call.name === "env") return !call.isWrapper;
  return call.name === "printenv" && (args.length === 0 || args.some((name) => call.analysis.findLoaded(name).length));
}

/** The files that a call reads and does not edit in place, and its input where it uses that. */
function traceInputs(call: Call, args: string[]): Origin[] {
  const { flow } = call.analysis;
  const files = call.readPaths.filter((path) => !call.written.includes(path));
  const usesInput = call.readPaths.length === 0 || args.includes("-") || args.includes("/dev/stdin");
  return [...files.flatMap((path) => flow.traceFile(path)), ...(usesInput ? flow.traceStreams([call.input]) : [])];
}

function printsContent(call: Call, args: string[]): boolean {
  if (call.inlineCode === undefined) return !call.isQuiet;
  return PRINTING_CODE.test(call.inlineCode) || args.some((arg) => /^(-[a-z]*p[a-z]*|--print)$/.test(arg));
}
