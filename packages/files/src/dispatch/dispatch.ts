import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import {
  type Command,
  type CommandInput,
  type CommandResult,
  type Diagnostic,
  DiagnosticError,
  type FullCommandContext,
} from "@cuecard/core";
import { findHost, findHostCommand, launchHost } from "../launch-host.ts";
import { relativePath } from "../paths.ts";
import { findBase, mainCheckout, requireGit, tryGit } from "../revisions.ts";
import { findWorktree } from "../worktree.ts";
import { addWorktree } from "./new-worktree.ts";
import { PARENT_VARIABLE, readParent, TOLD_VARIABLE } from "./parent.ts";

// Linux takes at most 128 KB in one argument, pointers included.
const MAX_PROMPT_BYTES = 100_000;

interface Request {
  prompt: string;
  host: string | undefined;
  base: string | undefined;
  print: boolean;
}

export type DispatchContext = Pick<
  FullCommandContext<unknown>,
  "root" | "cwd" | "env" | "hosts" | "json" | "invokedBy"
>;

export interface DispatchSettings {
  /** The revision to branch from where `--base` is not given. */
  base?: string | undefined;
  /** The folder for new worktrees, from the main checkout. */
  worktrees?: string | undefined;
  /** Gives lines to add to the prompt. `root` is the project's in the new worktree, and `base` is what that came from. */
  addLines?(child: { prompt: string; root: string; base: string }): { lines: string[]; status: Diagnostic[] };
}

/** All of the `dispatch` command but its `run`. */
export const DISPATCH_COMMAND: Omit<Command, "run"> = {
  path: ["dispatch"],
  description: "Start an agent on a prompt, in a new worktree and branch off the base branch.",
  arguments: [
    {
      name: "prompt",
      description: "The task. With spec-pointer on, each [[id]] in it brings a pointer to that spec.",
      required: true,
    },
    {
      name: "host",
      placeholder: "ID",
      description: "The host to start. The default is the one set up in the project.",
      flag: true,
    },
    {
      name: "base",
      placeholder: "REF",
      description: "The revision to branch from. The default is the base branch.",
      flag: true,
    },
    { name: "print", description: "Only make the worktree, and print the prompt.", type: "boolean" },
  ],
  examples: [
    ["Start Codex on a task", 'cuecard dispatch "Add partial refunds to [[billing]]" --host codex'],
    ["Prepare it for another launcher", 'cuecard dispatch "Fix [[login]]" --print --json'],
  ],
  access: "cli",
  effect: "changes",
};

/** Makes a worktree and a branch for the input of `DISPATCH_COMMAND`, and starts a host there. */
export async function dispatch(
  input: CommandInput,
  context: DispatchContext,
  settings: DispatchSettings = {},
): Promise<CommandResult> {
  const optional = (value: unknown): string | undefined => (value === undefined ? undefined : String(value));
  const request = {
    prompt: String(input.prompt),
    host: optional(input.host),
    base: optional(input.base),
    print: input.print === true,
  };
  try {
    return await startAgent(request, context, settings);
  } catch (error) {
    if (!(error instanceof DiagnosticError) || error.diagnostic.code !== "host_unavailable") throw error;
    throw new DiagnosticError({ ...error.diagnostic, code: "dispatch_host_unavailable" });
  }
}

async function startAgent(
  request: Request,
  context: DispatchContext,
  settings: DispatchSettings,
): Promise<CommandResult> {
  const { root, hosts, env, json } = context;
  // Whatever can be refused is refused before anything is made.
  checkPrompt(request.prompt);
  const host = request.host === undefined ? undefined : findHost(request.host, hosts);
  const words = request.print ? undefined : findHostCommand(host, context);
  const base = findBase(context, request.base ?? settings.base, mainCheckout(context).branch);
  const parent = findParent(context);

  const { path, branch } = addWorktree(request.prompt, base.commit, context, settings.worktrees);
  const childRoot = resolve(path, requireGit(context, "rev-parse", "--show-prefix"));
  const added = settings.addLines?.({ prompt: request.prompt, root: childRoot, base: base.name });
  const status = added?.status ?? [];
  const lines = [...(added?.lines ?? []), ...(parent ? [parent.line] : [])];
  const prompt = lines.length > 0 ? `${request.prompt.trimEnd()}\n\n${lines.join("\n")}` : request.prompt;
  const message = `Made the worktree ${path} on branch ${branch}, off ${base.name}.`;
  // A config that git does not track is shared with the new worktree.
  if (!existsSync(join(childRoot, "cuecard.yaml")) && tryGit(context, "ls-files", "--", "cuecard.yaml")) {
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
function findParent(context: DispatchContext): ReturnType<typeof readParent> {
  const own = findWorktree(context.root);
  if (own && (own.gitDirectory !== own.commonDirectory || context.invokedBy)) return readParent(own.root);
  const named = context.env[PARENT_VARIABLE];
  return named ? readParent(resolve(context.cwd, named)) : undefined;
}
