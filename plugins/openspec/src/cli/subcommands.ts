import type { Answer, Call } from "./call.ts";

export interface Subcommand {
  /** The words after `openspec`. */
  name: string;
  /** In brackets where it may be left out. */
  operand?: string;
  summary: string;
  /** From a flag as help shows it, such as `-r, --requirement N`, to its meaning. Help omits one with none. */
  flags: Record<string, string>;
  /** The code of a failure that has none of its own. */
  lastResort: string;
  /** What a failure prints beside `status`. */
  empty?(call: Call): object;
  load(): Promise<(call: Call) => Promise<Answer>>;
}

const STORE = { "--store ID": "Work in this registered store.", "--store-path PATH": "" };
const CHANGE = { "--change NAME": "The change.", "--schema NAME": "Use this schema in place of the change's own." };
const TYPE = { "--type change|spec": "Which is meant, where both have the name.", "--no-interactive": "" };

const noEnrolment = (): object => ({ store: null, registry: null, git: null, created_files: [] });
const noRemoval = (): object => ({ store: null, registry: null, files: null });
const noStores = (): object => ({ stores: [] });

export const SUBCOMMANDS: Subcommand[] = [
  {
    name: "list",
    summary: "List the active changes, or the specs.",
    flags: { "--specs": "List specs.", "--changes": "", "--sort recent|name": "The order of changes.", ...STORE },
    lastResort: "list_error",
    empty: (call) => ({ [call.has("specs") ? "specs" : "changes"]: [], root: null }),
    load: async () => (await import("../commands/list.ts")).list,
  },
  {
    name: "show",
    operand: "ITEM",
    summary: "Show a change or a spec.",
    flags: {
      ...TYPE,
      "--diff": "Compare each modified requirement with the main spec.",
      "--deltas-only": "",
      "--requirements-only": "",
      "--requirements": "With --json: leave out the scenarios.",
      "--no-scenarios": "The same.",
      "-r, --requirement N": "With --json: only the Nth requirement.",
      ...STORE,
    },
    lastResort: "show_error",
    load: async () => (await import("../commands/show.ts")).show,
  },
  {
    name: "validate",
    operand: "[ITEM]",
    summary: "Check changes and specs.",
    flags: {
      "--all": "Every change and spec.",
      "--changes": "Every change.",
      "--specs": "Every spec.",
      "--archived": "Check that archived changes have no open task.",
      "--strict": "Fail on warnings too.",
      "--report full|findings": "With findings, only the items that have issues.",
      "--concurrency N": "",
      ...TYPE,
      ...STORE,
    },
    lastResort: "validate_error",
    load: async () => (await import("../commands/validate.ts")).validate,
  },
  {
    name: "status",
    summary: "Show which artifacts of a change are written.",
    flags: { ...CHANGE, "--all": "Every active change.", ...STORE },
    lastResort: "change_error",
    empty: (call) => (call.has("all") ? { changes: [], root: null } : {}),
    load: async () => (await import("../commands/status.ts")).status,
  },
  {
    name: "instructions",
    operand: "ARTIFACT|apply|archive",
    summary: "Say how to write an artifact, or to implement or archive a change.",
    flags: { ...CHANGE, ...STORE },
    lastResort: "change_error",
    load: async () => (await import("../commands/instructions.ts")).instructions,
  },
  {
    name: "new change",
    operand: "NAME",
    summary: "Start a change.",
    flags: {
      "--schema NAME": "Its schema, in place of the project's.",
      "--description TEXT": "Put this in its README.md.",
      "--goal TEXT": "Record this in its metadata.",
      "--initiative ID": "",
      "--areas NAMES": "",
      ...STORE,
    },
    lastResort: "change_error",
    empty: () => ({ change: null }),
    load: async () => (await import("../commands/new-change.ts")).newChange,
  },
  {
    name: "archive",
    operand: "NAME",
    summary: "Merge a change's deltas into the main specs, and move it to the archive.",
    flags: {
      "-y, --yes": "Ask nothing, and go on although tasks are open.",
      "--skip-specs": "Leave the main specs alone.",
      "--no-validate": "Validate neither the change nor the merged specs.",
      ...STORE,
    },
    lastResort: "archive_error",
    empty: ({ root }) => ({ archive: null, root }),
    load: async () => (await import("../commands/archive.ts")).archive,
  },
  {
    name: "doctor",
    summary: "Check the root, its store and the stores that it refers to.",
    flags: STORE,
    lastResort: "doctor_failed",
    empty: () => ({ root: null, store: null, references: [] }),
    load: async () => (await import("../commands/doctor.ts")).doctor,
  },
  {
    name: "context",
    summary: "Show the root and the stores that it refers to.",
    flags: {
      "--code-workspace FILE": "Also write them as a VS Code workspace.",
      "--force": "Replace that file.",
      ...STORE,
    },
    lastResort: "context_failed",
    empty: () => ({ root: null, members: [] }),
    load: async () => (await import("../commands/context.ts")).context,
  },
  {
    name: "schemas",
    summary: "List the workflow schemas.",
    flags: STORE,
    lastResort: "schemas_error",
    empty: () => ({ schemas: [], root: null }),
    load: async () => (await import("../commands/schemas.ts")).schemas,
  },
  {
    name: "templates",
    summary: "Show the file that holds each artifact's template.",
    flags: { "--schema NAME": "The schema. The default is spec-driven." },
    lastResort: "change_error",
    load: async () => (await import("../commands/schemas.ts")).templates,
  },
  {
    name: "store setup",
    operand: "ID",
    summary: "Create a store and register it.",
    flags: {
      "--path FOLDER": "Where it goes.",
      "--remote URL": "Where teammates clone it from.",
      "--init-git": "",
      "--no-init-git": "Make no repository and no commit.",
    },
    lastResort: "store_error",
    empty: noEnrolment,
    load: async () => (await import("../commands/store.ts")).setup,
  },
  {
    name: "store register",
    operand: "PATH",
    summary: "Register a store's checkout.",
    flags: {
      "--id ID": "The default is its own id, else the folder's name.",
      "--yes": "Make it a store if it is not one.",
    },
    lastResort: "store_error",
    empty: noEnrolment,
    load: async () => (await import("../commands/store.ts")).register,
  },
  {
    name: "store unregister",
    operand: "ID",
    summary: "Forget a store, and keep its files.",
    flags: {},
    lastResort: "store_error",
    empty: noRemoval,
    load: async () => (await import("../commands/store.ts")).unregister,
  },
  {
    name: "store remove",
    operand: "ID",
    summary: "Forget a store, and delete its folder.",
    flags: { "--yes": "Do not ask." },
    lastResort: "store_error",
    empty: noRemoval,
    load: async () => (await import("../commands/store.ts")).remove,
  },
  {
    name: "store list",
    summary: "List the registered stores.",
    flags: {},
    lastResort: "store_error",
    empty: noStores,
    load: async () => (await import("../commands/store.ts")).list,
  },
  {
    name: "store doctor",
    operand: "[ID]",
    summary: "Check one registered store, or all.",
    flags: {},
    lastResort: "store_error",
    empty: noStores,
    load: async () => (await import("../commands/store.ts")).doctor,
  },
];
