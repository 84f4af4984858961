import { type FindProgram, findIn, type Handler, type Table, type Usage } from "../usage.ts";
import { developmentTools } from "./development.ts";
import { fileTools } from "./files.ts";
import { launchers } from "./launchers.ts";
import { packageManagers } from "./package-managers.ts";
import { runners } from "./runners.ts";
import { services } from "./services.ts";
import { systemTools } from "./system.ts";
import { textTools } from "./text.ts";
import { windowsTools } from "./windows.ts";

type BuildTable = (findProgram: FindProgram) => Table;

const built: Table[] = [];

/** What is known of a program. To teach cuecard another, add a row to one of these tables. */
export function findProgram(name: string): Usage | Handler | undefined {
  // Functions, so that a command builds only the tables that it has to look in. The commonest come first.
  const tables: BuildTable[] = [
    textTools,
    fileTools,
    runners,
    systemTools,
    packageManagers,
    developmentTools,
    services,
    launchers,
    windowsTools,
  ];
  // `python3.12` is `python`.
  for (const key of new Set([name, name.slice(0, 100).replace(/[-\d.]+$/, "")])) {
    for (const [index, build] of tables.entries()) {
      built[index] ??= build(findProgram);
      const entry = findIn(built[index], key);
      if (entry) return entry;
    }
  }
  return undefined;
}
