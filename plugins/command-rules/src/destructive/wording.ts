import { oneLine, type Verdict } from "@cuecard/core";
import { parseGitCall } from "@cuecard/files";
import { nameAllowance } from "../allowance.ts";
import type { Loss } from "./loss.ts";
import { showPath } from "./places.ts";

const MAX_NAMED = 5;

/** The question for the user: what a program would lose, and what the agent can do instead. */
export function askAbout(loss: Loss, argv: string[], root: string): Verdict {
  const command = nameCommand(argv);
  const subject = command ? `\`${command}\`` : "This command";
  if ("harm" in loss) {
    const reason = `${subject} ${loss.harm}. ${loss.advice}, or get the user's agreement.`;
    return { decision: "ask", reason, paths: [nameAllowance(command)] };
  }
  const files = [...new Set(loss.files)].map((path) => showPath(path, root));
  const named = files.slice(0, MAX_NAMED).map((path) => oneLine(path, 200));
  const more = files.length > MAX_NAMED ? ` and ${files.length - MAX_NAMED} more` : "";
  const reason = `${subject} would lose uncommitted work in ${named.join(", ")}${more}. Commit or stash it first, or get the user's agreement.`;
  // For a long list the user would be told to allow a whole directory, which would open its protected paths too.
  return { decision: "ask", reason, paths: more ? [nameAllowance(command)] : files };
}

function nameCommand(argv: string[]): string {
  const call = parseGitCall(argv);
  return oneLine(call ? `git ${call.subcommand}` : (argv[0]?.split("/").at(-1) ?? ""), 40);
}
