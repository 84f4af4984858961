import { dirname, resolve } from "node:path";
import { DiagnosticError } from "@cuecard/core";
import type { Installer, InstallOptions, UserInstaller } from "../installer.ts";
import { entryScript } from "./entry.ts";
import { readIfPossible } from "./read-settings.ts";

const HEADER = "// Written by cuecard init. It loads the installed cuecard, and does nothing where there is none.";

const entryFor = (options: InstallOptions): string => entryScript("--module", options);

// A stub is committed, so the project's formatter lays it out anew and may change its quotes.
const entryIn = (text: string): string | undefined =>
  /^const find =\s*(["'])(.*)\1;?\s*$/m.exec(text)?.[2]?.replace(/\\(["'\\])/g, "$1");
const withoutLayout = (text: string): string => text.replace(/[\s"'\\,;(){}]/g, "");

/** The installer of a host that loads a file into its own process. `exported` is that file's last statement. */
export function stubInstaller(file: string, exported: string): Pick<Installer, "patches" | "entries" | "entryFor"> {
  const isOurs = (text: string): boolean => text.includes("Written by cuecard init.");
  return {
    entries: (root) => [entryIn(readIfPossible(resolve(root, file))) ?? []].flat(),
    entryFor,
    patches: [
      {
        file,
        add(text, options) {
          if (text.trim() !== "" && !isOurs(text)) {
            const message = `${file} was not written by cuecard.`;
            const fix = "Rename it and run the command again. Nothing was changed.";
            throw new DiagnosticError({ code: "settings_invalid", message, target: file, fix });
          }
          const stub = stubText(entryFor(options), options.global ? "embedGlobal" : "embed", exported);
          return entryIn(text) === entryFor(options) && withoutLayout(text) === withoutLayout(stub) ? text : stub;
        },
        remove: (text) => (isOurs(text) ? "" : text),
      },
    ],
  };
}

/** The same for a stub among the user's own, given by its absolute path. */
export function userStub(file: string, exported: string): UserInstaller {
  const { patches, entries } = stubInstaller(file, exported);
  const directory = dirname(dirname(file));
  return { directory, patches, entries: () => entries(directory) };
}

const stubText = (find: string, method: string, exported: string): string => `${HEADER}
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";

const find = ${JSON.stringify(find)};

async function embed(host, directory, api) {
  try {
    const file = execFileSync("sh", ["-c", find], { cwd: directory, encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] });
    if (file) return await createRequire(import.meta.url)(file).${method}(host, directory, api);
  } catch {}
}

${exported}
`;
