import { DiagnosticError, type FullCommand } from "@cuecard/core";
import { bypassDiagnostic } from "../inject/bypass.ts";
import { amend, type WorktreeState } from "../inject/state.ts";
import type { ProjectMapOptions } from "../options.ts";

const DEFAULT_LIMIT = 10;

// Each command loads its own code: this list is read for every command of the CLI.
const commands: FullCommand<ProjectMapOptions>[] = [
  {
    path: ["map", "init"],
    description: "Build the project map from the code, with no model and no network.",
    access: "tool",
    effect: "none",
    toolName: "project_map_init",
    examples: [["Map this project", "cuecard map init"]],
    run: async (_, context) => (await import("./build.ts")).initMap(context),
  },
  {
    path: ["map", "update"],
    description: "Bring the map up to date, parsing only the files that changed.",
    access: "cli",
    effect: "none",
    arguments: [
      {
        name: "background",
        description: "Serve the updates that hooks have asked for, then end. Hooks start this themselves.",
        type: "boolean",
      },
    ],
    examples: [["Catch up before committing the pairs", "cuecard map update"]],
    run: async ({ background }, context) =>
      background
        ? (await import("./background.ts")).serveUpdates(context)
        : (await import("./build.ts")).updateMap(context),
  },
  {
    path: ["map", "status"],
    description: "Say what the map holds, what it skipped and what is stale.",
    access: "cli",
    effect: "none",
    examples: [["See which directories are stale", "cuecard map status"]],
    run: async (_, context) => (await import("./status.ts")).mapStatus(context),
  },
  {
    path: ["map", "show"],
    description: "Print a directory's pair, up to date.",
    access: "cli",
    effect: "none",
    arguments: [
      { name: "directory", placeholder: "DIR", description: "The directory. The default is the project's root." },
    ],
    examples: [["See what is in a directory", "cuecard map show src/billing"]],
    run: async ({ directory }, context) =>
      (await import("./show.ts")).showPair(context, directory as string | undefined),
  },
  {
    path: ["map", "context"],
    description: "Rank the files to look at for a task, with their matching symbols and lines.",
    access: "tool",
    effect: "none",
    toolName: "project_map_context",
    arguments: [
      { name: "query", description: "The task, in words, symbols or paths.", required: true },
      {
        name: "limit",
        placeholder: "N",
        description: `The most files to list. The default is ${DEFAULT_LIMIT}.`,
        type: "number",
        flag: true,
      },
    ],
    examples: [["Find where to start", 'cuecard map context "retry failed uploads" --limit 5']],
    empty: { files: [] },
    run: async ({ query, limit = DEFAULT_LIMIT }, context) =>
      (await import("./context.ts")).findContext(context, String(query), Number(limit)),
  },
  {
    path: ["map", "bypass"],
    description: "Lift strict mode until the next prompt.",
    access: "cli",
    effect: "none",
    arguments: [
      {
        name: "why",
        placeholder: "TEXT",
        description: "The reason, which is logged and shown to the user.",
        flag: true,
        required: true,
      },
    ],
    examples: [["Skip the maps for a sweeping edit", 'cuecard map bypass --why "renaming one import everywhere"']],
    empty: { bypassed: false },
    async run({ why }, context) {
      const reason = String(why).trim();
      const { mode } = context.options;
      if (!reason) {
        const fix = 'Give one, as in: cuecard map bypass --why "renaming one import everywhere"';
        throw new DiagnosticError({ code: "map_reason_missing", message: "A bypass needs a reason.", fix });
      }
      if (mode !== "strict")
        return { data: { bypassed: false }, text: `The mode is ${mode}, so there is nothing to lift.` };
      await context.transact((worktree) => amend<WorktreeState>(worktree, { bypass: reason }));
      const diagnostic = bypassDiagnostic(reason);
      context.log(diagnostic);
      return { data: { bypassed: true, why: reason }, text: diagnostic.message };
    },
  },
];

/** With `location: tree`, building the map writes the project's own files. */
export function listCommands(options: ProjectMapOptions | undefined): FullCommand<ProjectMapOptions>[] {
  if (options?.location !== "tree") return commands;
  const builds = ({ path }: FullCommand<ProjectMapOptions>): boolean => path[1] === "init" || path[1] === "update";
  return commands.map((command) => (builds(command) ? { ...command, effect: "changes" } : command));
}
