// The ES modules that `cuecard build` bundles from. They are split so that no plugin shares a module with another.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const withoutInstalledCommands = {
  name: "without-installed-commands",
  setup(bundler) {
    bundler.onLoad({ filter: /installed-commands\.ts$/ }, () => ({
      contents: "export const INSTALLED_COMMANDS = {};",
    }));
    bundler.onLoad({ filter: /hooks.src.built-ins\.ts$/ }, () => ({ contents: "export const builtIns = {};" }));
  },
};

/** Each module's text by its name, as JSON. `separate` leaves the large libraries to the files that hold them. */
export async function runtimeParts(app, version, separate) {
  const plugins = join(app, "../../plugins");
  const entries = readdirSync(plugins).map((name) => [name, join(plugins, name, "src/index.ts")]);
  const { outputFiles } = await build({
    absWorkingDir: app,
    entryPoints: { standalone: "src/entries/standalone.ts", ...Object.fromEntries(entries) },
    outdir: "parts",
    bundle: true,
    splitting: true,
    write: false,
    minify: true,
    platform: "node",
    target: "node20",
    format: "esm",
    conditions: ["@cuecard/source"],
    mainFields: ["module", "main"],
    plugins: [separate, withoutInstalledCommands],
    define: { CUECARD_VERSION: JSON.stringify(version) },
  });
  return JSON.stringify(Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path), text])));
}
