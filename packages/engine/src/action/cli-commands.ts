import type { DeclaredCommand } from "../config/compiled-config.ts";

const looking = ["preview", "explain", "log", "doctor", "plugins", "help", "inject", "-v", "--version"];

/** The commands of the CLI itself, declared as a plugin declares its own. An option counts wherever it stands. */
export const CLI_COMMANDS: DeclaredCommand[] = [
  { path: ["init", "--runtime"], access: "user", effect: "changes" },
  { path: ["init", "--global"], access: "user", effect: "changes" },
  { path: ["doctor", "--fix"], access: "user", effect: "changes" },
  { path: ["mcp"], access: "cli", effect: "unknown" },
  { path: ["status"], access: "cli", effect: "none" },
  { path: ["config"], access: "cli", effect: "none" },
  { path: ["completion"], access: "cli", effect: "none" },
  { path: ["dispatch"], access: "cli", effect: "changes" },
  { path: ["allow"], access: "user", effect: "none" },
  ...["uninstall", "trust", "add", "remove"].map(
    (word): DeclaredCommand => ({ path: [word], access: "user", effect: "changes" }),
  ),
  ...["init", "build", "new"].map((word): DeclaredCommand => ({ path: [word], access: "cli", effect: "changes" })),
  ...looking.map((word): DeclaredCommand => ({ path: [word], access: "cli", effect: "none" })),
];
