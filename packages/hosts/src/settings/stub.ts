import { dirname, resolve } from "node:path";
import { DiagnosticError } from "@cuecard/core";
import type { Installer, InstallOptions, UserInstaller } from "../installer.ts";
import { entryScript, GLOBAL_DIRECTORY } from "./entry.ts";
import { listFinderModules, renderFinder, renderStubEntry } from "./find-cuecard.ts";
import { unescapeString } from "./installed-runtime.ts";
import { readIfPossible } from "./read-settings.ts";

const HEADER = "// Written by cuecard init. It loads the installed cuecard, and does nothing where there is none.";
const REQUIRE_IMPORT = 'import { createRequire } from "node:module";';

// A stub is committed, so the project's formatter lays it out anew and may change its quotes.
const withoutLayout = (text: string): string => text.replace(/[\s"'\\,;(){}]/g, "");

/** The options that a stub was written for. */
function parseOptions(text: string): InstallOptions {
  const runtime = /const file =\s*path\.join\(\s*root,\s*(["'])(.*)\1/.exec(text)?.[2];
  return runtime === undefined ? { global: text.includes(GLOBAL_DIRECTORY) } : { runtime: unescapeString(runtime) };
}

function parseEntry(text: string): string | undefined {
  if (text.includes("function findCuecard")) return renderStubEntry(parseOptions(text));
  // The first release's stubs ask a shell where cuecard is.
  return /^const find =\s*(["'])(.*)\1;?\s*$/m.exec(text)?.[2]?.replace(/\\(["'\\])/g, "$1");
}

type StubInstaller = Pick<Installer, "patches" | "entries" | "entryFor" | "earlierEntriesFor">;

/** The installer of a host that loads a file into its own process. `exported` is that file's last statement. */
export function stubInstaller(file: string, exported: string): StubInstaller {
  const isOurs = (text: string): boolean => text.includes("Written by cuecard init.");
  return {
    entries: (root) => [parseEntry(readIfPossible(resolve(root, file))) ?? []].flat(),
    entryFor: renderStubEntry,
    earlierEntriesFor: (options) => [entryScript("--module", options)],
    patches: [
      {
        file,
        add(text, options) {
          if (text.trim() !== "" && !isOurs(text)) {
            const message = `${file} was not written by cuecard.`;
            const fix = "Rename it and run the command again. Nothing was changed.";
            throw new DiagnosticError({ code: "settings_invalid", message, target: file, fix });
          }
          const stub = renderStub(options, exported);
          const isSame = parseEntry(text) === renderStubEntry(options) && withoutLayout(text) === withoutLayout(stub);
          return isSame ? text : stub;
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

function renderStub(options: InstallOptions, exported: string): string {
  const imports = listFinderModules(options).map((name) => `import ${name} from "node:${name}";`);
  // In the order that a formatter would give them.
  imports.splice(imports.findIndex((line) => line.includes("node:fs")) + 1, 0, REQUIRE_IMPORT);
  return `${HEADER}
${imports.join("\n")}

${renderFinder(options)}

async function embed(host, directory, api) {
  try {
    const { file } = findCuecard(directory);
    if (file) return await createRequire(import.meta.url)(file).${options.global ? "embedGlobal" : "embed"}(host, directory, api);
  } catch {}
}

${exported}
`;
}
