// Bundles cuecard into dist/, so that the package installs with none of the workspace beside it.
// Each lazy import in the source becomes a file that is loaded only when it is needed.

import { readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";
import { FROM_SOURCE, writeInPlace } from "./bundling.mjs";
import { kit } from "./kit.mjs";
import { licencesOf } from "./licences.mjs";

const app = join(dirname(fileURLToPath(import.meta.url)), "..");
const workspace = join(app, "../..");
const dist = join(app, "dist");
const manifest = JSON.parse(readFileSync(join(app, "package.json"), "utf8"));

const COMMON = {
  ...FROM_SOURCE,
  absWorkingDir: app,
  outdir: dist,
  write: false,
  metafile: true,
  minify: true,
  external: Object.keys(manifest.dependencies),
  define: { CUECARD_VERSION: JSON.stringify(manifest.version) },
};

// `cuecard build` bundles a file from `standalone` and the plugins that the config chooses.
const plugins = readdirSync(join(workspace, "plugins")).map((name) => [
  `plugin-${name}`,
  join(workspace, "plugins", name, "src/index.ts"),
]);

/** Gives the import of one of these entries as that of the file which is built from it. */
const keepApart = (filter) => ({
  name: "keep-apart",
  setup(bundler) {
    bundler.onResolve({ filter }, ({ path, kind }) =>
      kind === "entry-point" ? undefined : { path: path.replace(/\.ts$/, ".cjs"), external: true },
    );
  },
});

const CJS = { format: "cjs", outExtension: { ".js": ".cjs" } };
const AS_REQUIRE = { supported: { "dynamic-import": false } };
const WITH_URL = { define: { ...COMMON.define, "import.meta.url": "bundleUrl" } };
const URL_LINE = 'const bundleUrl=require("node:url").pathToFileURL(__filename).href;';

/** esbuild splits only ES modules, and Node loads a CommonJS file several times as fast, so each is converted. */
async function toCommonJs({ path, text }) {
  const banner = `"use strict";${text.includes("import.meta.url") ? URL_LINE : ""}`;
  const options = { format: "cjs", platform: "node", target: "node20", minifyWhitespace: true, banner };
  const { code } = await transform(text, { ...options, ...AS_REQUIRE, ...WITH_URL });
  return { path, text: code };
}

const modules = build({
  ...COMMON,
  ...CJS,
  format: "esm",
  splitting: true,
  entryPoints: {
    cli: "src/entries/cli.ts",
    hook: "src/entries/hook.ts",
    "plugin-process": "src/entries/plugin-process.ts",
    standalone: "src/entries/standalone.ts",
    ...Object.fromEntries(plugins),
  },
  plugins: [keepApart(/import-module\.ts$/)],
}).then(async (result) => ({ ...result, outputFiles: await Promise.all(result.outputFiles.map(toCommonJs)) }));

const importer = build({ ...COMMON, ...CJS, entryPoints: ["src/entries/import-module.ts"] });

/** The bins only load the modules above. */
const bins = build({
  ...COMMON,
  ...CJS,
  ...AS_REQUIRE,
  entryPoints: ["src/entries/cuecard.ts", "src/entries/cuecard-hook.ts"],
  plugins: [keepApart(/\/(cli|hook|plugin-process)\.ts$/)],
  banner: { js: "#!/usr/bin/env node" },
});

const parseWorker = build({
  ...COMMON,
  ...CJS,
  ...WITH_URL,
  entryPoints: [join(workspace, "plugins/project-map/src/parse-worker.ts")],
  banner: { js: `"use strict";${URL_LINE}` },
});

// The bins are written last, since a running hook takes a new bin as the sign of a new version.
const results = await Promise.all([modules, importer, parseWorker, bins]);
const written = new Set();
for (const { path, text } of results.flatMap(({ outputFiles }) => outputFiles)) {
  writeInPlace(path, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  written.add(basename(path));
}

const licences = licencesOf(
  app,
  results.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
);
writeInPlace(join(dist, "LICENSES.txt"), licences);
const stale = readdirSync(dist).filter((name) => !written.has(name) && name !== "LICENSES.txt" && name !== "kit");
for (const name of stale) rmSync(join(dist, name), { recursive: true });

// `--bundles-only` is for a quick turn of work: it leaves what `cuecard new plugin` uses as it was.
if (!process.argv.includes("--bundles-only")) {
  for (const [name, bytes] of await kit(workspace, licences)) writeInPlace(join(dist, name), bytes);
}
