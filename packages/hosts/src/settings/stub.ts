import { join } from "node:path";
import { DiagnosticError } from "@cuecard/core";
import type { Installer } from "../installer.ts";
import { entryScript } from "./entry.ts";
import { readIfPossible } from "./hook-settings.ts";

const HEADER = "// Written by cuecard init. It loads the installed cuecard, and does nothing where there is none.";

/** The installer of a host that loads a file into its own process. `exported` is that file's last statement. */
export function stubInstaller(file: string, exported: string): Pick<Installer, "patches" | "entries" | "isComplete"> {
  const isOurs = (text: string): boolean => text.includes("Written by cuecard init.");
  const entries = (root: string): string[] => {
    const literal = /^const find =\s*(".*");$/m.exec(readIfPossible(join(root, file)))?.[1];
    return literal ? [String(JSON.parse(literal))] : [];
  };
  return {
    entries,
    isComplete: (root) => entries(root).length > 0,
    patches: [
      {
        file,
        add(text, options) {
          if (text.trim() !== "" && !isOurs(text)) {
            const message = `${file} was not written by cuecard.`;
            const fix = "Rename it and run the command again. Nothing was changed.";
            throw new DiagnosticError({ code: "settings_invalid", message, target: file, fix });
          }
          const stub = stubText(entryScript("--module", options), exported);
          return text.replaceAll("\r\n", "\n") === stub ? text : stub;
        },
        remove: (text) => (isOurs(text) ? "" : text),
      },
    ],
  };
}

const stubText = (find: string, exported: string): string => `${HEADER}
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";

const find = ${JSON.stringify(find)};

async function embed(host, directory, api) {
  try {
    const file = execFileSync("sh", ["-c", find], { cwd: directory, encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] });
    if (file) return await createRequire(import.meta.url)(file).embed(host, directory, api);
  } catch {}
}

${exported}
`;
