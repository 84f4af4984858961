import type { Config } from "@cuecard/engine";
import type { Project } from "@cuecard/engine/internal";
import { openInstalled } from "@cuecard/hooks";
import { hostNamed, type Invocation } from "../cli-command.ts";

/** The project as it would be under another config. */
export function projectWith({ installation }: Invocation, root: string, config: Config): Project {
  return openInstalled(installation, root, hostNamed("claude-code"), { config });
}
