import { changingCmdlets } from "./changing.ts";
import type { Cmdlet } from "./cmdlet.ts";
import { objectCmdlets } from "./objects.ts";
import { readingCmdlets } from "./reading.ts";
import { sessionCmdlets } from "./session-state.ts";
import { systemCmdlets } from "./system.ts";

let byName: Map<string, [fullName: string, cmdlet: Cmdlet]> | undefined;

/** By PowerShell's naming rules a cmdlet with one of these verbs changes nothing, but a module's may not keep to them. */
const READING_VERB = /^(get|test|measure|convertto|convertfrom|compare|find|show|resolve)-\w+$/;

const PROBABLY_READING: Cmdlet = {
  effect: "unknown",
  positional: "InputObject",
  valued: "OutFile",
  takesRest: true,
  run(call) {
    call.write(call.path("OutFile") ?? "");
    return [call.session.derive(call.piped)];
  },
};

/** A cmdlet and its full name, by a name or an alias in lower case. To teach cuecard another, add it to a table here. */
export function findCmdlet(name: string): [fullName: string, cmdlet: Cmdlet] | undefined {
  byName ??= indexCmdlets();
  return byName.get(name) ?? (READING_VERB.test(name) ? [name, PROBABLY_READING] : undefined);
}

function indexCmdlets(): Map<string, [string, Cmdlet]> {
  const tables = [readingCmdlets(), changingCmdlets(), objectCmdlets(), sessionCmdlets(), systemCmdlets()];
  const index = new Map<string, [string, Cmdlet]>();
  for (const [key, cmdlet] of tables.flatMap((table) => Object.entries(table))) {
    let fullName = "";
    for (const name of key.split(" ")) {
      // A key may list several cmdlets that act alike. An alias belongs to the name before it.
      if (name.includes("-") || fullName === "") fullName = name;
      index.set(name.toLowerCase(), [fullName, cmdlet]);
    }
  }
  return index;
}
