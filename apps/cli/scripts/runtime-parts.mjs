// The ES modules that `cuecard build` bundles from. They are split so that no plugin shares a module with another.

import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { FROM_SOURCE, inAscii } from "./bundling.mjs";

const withoutInstalledCommands = {
  name: "without-installed-commands",
  setup(bundler) {
    bundler.onLoad({ filter: /installed-commands\.ts$/ }, () => ({
      contents: "export const INSTALLED_COMMANDS = {};",
    }));
    bundler.onLoad({ filter: /hooks.src.built-ins\.ts$/ }, () => ({ contents: "export const builtIns = {};" }));
  },
};

/** What a hook seldom needs, by the file that holds it. A built file keeps each `.cjs` part unparsed until then. */
const LIBRARIES = {
  clipanion: "clipanion.cjs",
  "@clack/prompts": "prompts.cjs",
  "import-meta-resolve": "resolve.cjs",
};

/** The engine imports the resolver at its top, which would load it and several of Node's modules at every event. */
const LAZY_RESOLVER = 'export const moduleResolve = (...args) => require("./resolve.cjs").moduleResolve(...args);';

const COMMON = { ...FROM_SOURCE, write: false, minify: true };

/** Bundles each of the libraries into `parts`, from where it is first imported. */
const librariesInto = (parts) => ({
  name: "libraries",
  setup(bundler) {
    bundler.onResolve(
      { filter: new RegExp(`^(${Object.keys(LIBRARIES).join("|")})$`) },
      async ({ path, resolveDir }) => {
        const file = LIBRARIES[path];
        const { outputFiles } = await build({
          ...COMMON,
          absWorkingDir: resolveDir,
          entryPoints: [path],
          format: "cjs",
        });
        parts[file] = outputFiles[0].text;
        return { path: file === "resolve.cjs" ? "./resolve.js" : `./${file}`, external: true, sideEffects: false };
      },
    );
  },
});

/** Each module's text by its name, as JSON. `separate` leaves the large libraries to the files that hold them. */
export async function runtimeParts(app, version, separate) {
  const plugins = join(app, "../../plugins");
  const entries = readdirSync(plugins).map((name) => [name, join(plugins, name, "src/index.ts")]);
  const parts = { "resolve.js": LAZY_RESOLVER };
  const { outputFiles } = await build({
    ...COMMON,
    absWorkingDir: app,
    entryPoints: { standalone: "src/entries/standalone.ts", ...Object.fromEntries(entries) },
    outdir: "parts",
    splitting: true,
    format: "esm",
    plugins: [separate, withoutInstalledCommands, librariesInto(parts)],
    define: { CUECARD_VERSION: JSON.stringify(version) },
  });
  for (const { path, text } of outputFiles) parts[basename(path)] = inAscii(text);
  return JSON.stringify(parts, Object.keys(parts).sort());
}
