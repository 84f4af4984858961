import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { type CommandResult, type Diagnostic, DiagnosticError } from "@cuecard/core";
import { findHost, findHostCommand, findWorktree, launchHost, relativePath } from "@cuecard/files";
import { findBase, git, mainCheckout } from "../git.ts";
import { PARENT_VARIABLE, readParent, TOLD_VARIABLE } from "../parent.ts";
import type { CliContext } from "../settings.ts";
import { scanSpecs, unknownSpec } from "../specs/scan.ts";
import { findSpec, linkedIds } from "../specs/spec-index.ts";
import { specLine } from "../wording.ts";
import { addWorktree } from "./new-worktree.ts";

// Linux takes at most 128 KB in one argument, pointers included.
const MAX_PROMPT_BYTES = 100_000;

interface Request {
  prompt: string;
  host: string | undefined;
  base: string | undefined;
  print: boolean;
}

export async function dispatch(request: Request, context: CliContext): Promise<CommandResult> {
  try {
    return await startAgent(request, context);
  } catch (error) {
    if (!(error instanceof DiagnosticError) || error.diagnostic.code !== "host_unavailable") throw error;
    throw new DiagnosticError({ ...error.diagnostic, code: "dispatch_host_unavailable" });
  }
}

async function startAgent(request: Request, context: CliContext): Promise<CommandResult> {
  const { root, options, hosts, env, json } = context;
  // Whatever can be refused is refused before anything is made.
  checkPrompt(request.prompt);
  const host = request.host === undefined ? undefined : findHost(request.host, hosts);
  const words = request.print ? undefined : findHostCommand(host, context);
  const base = findBase(context, request.base ?? options.base, mainCheckout(context).branch);
  const parent = findParent(context);

  const { path, branch } = addWorktree(request.prompt, base.commit, context);
  const childRoot = resolve(path, git(context, "rev-parse", "--show-prefix"));
  const status: Diagnostic[] = [];
  const lines = [...specLines(request.prompt, childRoot, base.name, status, context), ...(parent ? [parent.line] : [])];
  const prompt = lines.length > 0 ? `${request.prompt.trimEnd()}\n\n${lines.join("\n")}` : request.prompt;
  const message = `Made the worktree ${path} on branch ${branch}, off ${base.name}.`;
  if (!existsSync(join(childRoot, "cuecard.yaml"))) {
    status.push({
      severity: "warning",
      code: "dispatch_config_missing",
      message: `${base.name} has no cuecard.yaml, so cuecard is off in the new worktree.`,
      fix: `Commit cuecard.yaml and the hosts' hook files to ${base.name}.`,
    });
  }
  const data = { worktree: relativePath(root, path), branch, prompt };
  if (!words)
    return { data, text: prompt, status: [{ severity: "info", code: "dispatch_prepared", message }, ...status] };

  const variables = { [PARENT_VARIABLE]: parent?.root, [TOLD_VARIABLE]: parent && childRoot };
  const cwd = existsSync(childRoot) ? childRoot : path;
  const exitCode = await launchHost(words, prompt, { cwd, env: { ...env, ...variables }, json });
  return { data, text: message, status, exitCode };
}

function checkPrompt(prompt: string): void {
  if (prompt.trim() !== "" && !prompt.includes("\0") && Buffer.byteLength(prompt) <= MAX_PROMPT_BYTES) return;
  throw new DiagnosticError({
    code: "dispatch_prompt_invalid",
    message: `The prompt must be text of 1 to ${MAX_PROMPT_BYTES} bytes.`,
    fix: "Say what the agent should do; put a long brief in a file, and name that file.",
  });
}

/**
 * The work that this dispatch comes from. A linked worktree or an agent comes before the variable, which a
 * dispatched agent inherits and which then names its own parent.
 */
function findParent(context: CliContext): ReturnType<typeof readParent> {
  const own = findWorktree(context.root);
  if (own && (own.gitDirectory !== own.commonDirectory || context.invokedBy)) return readParent(own.root);
  const named = context.env[PARENT_VARIABLE];
  return named ? readParent(resolve(context.cwd, named)) : undefined;
}

/** Pointers into the child's own tree. */
function specLines(
  prompt: string,
  root: string,
  base: string,
  status: Diagnostic[],
  { options }: CliContext,
): string[] {
  const ids = linkedIds(prompt).slice(0, 100);
  if (ids.length === 0) return [];
  const { index } = scanSpecs({ root, options });
  const lines = ids.flatMap((id) => {
    const spec = findSpec(index, id);
    if (spec) return [specLine(root, spec)];
    const message = `No spec on ${base} has the id ${id}, so it gets no pointer.`;
    status.push({ severity: "warning", ...unknownSpec(index, id), message });
    return [];
  });
  return [...new Set(lines)];
}
