import type { FullCommand } from "@cuecard/core";
import type { RecapOptions } from "../options.ts";
import { handoffCommand } from "./handoff.ts";
import { noteCommands } from "./note.ts";
import { recapCommands } from "./recap.ts";

export const commands: FullCommand<RecapOptions>[] = [...noteCommands, ...recapCommands, handoffCommand];
