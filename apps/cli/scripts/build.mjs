// Bundles cuecard into dist/, so that the package installs with none of the workspace beside it.
// The files are CommonJS, which Node loads sooner than ES modules. Each lazy import in the source becomes a file.

import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { rolldown } from "rolldown";
import { FROM_SOURCE, writeInPlace } from "./bundling.mjs";
import { groupModules, listPlugins } from "./chunks.mjs";
import { kit } from "./kit.mjs";
import { licencesOf } from "./licences.mjs";

const app = join(dirname(fileURLToPath(import.meta.url)), "..");
const workspace = join(app, "../..");
const dist = join(app, "dist");
const manifest = JSON.parse(readFileSync(join(app, "package.json"), "utf8"));

const entries = (...names) => Object.fromEntries(names.map((name) => [name, join(app, `src/entries/${name}.ts`)]));

const INPUT_OPTIONS = {
  cwd: app,
  platform: "node",
  external: Object.keys(manifest.dependencies),
  makeAbsoluteExternalsRelative: false,
  preserveEntrySignatures: "allow-extension",
  resolve: { conditionNames: [...FROM_SOURCE.conditions, "import", "node"], mainFields: FROM_SOURCE.mainFields },
  transform: { target: FROM_SOURCE.target, define: { CUECARD_VERSION: JSON.stringify(manifest.version) } },
  checks: { ineffectiveDynamicImport: false, ineffectiveChunkOptimization: false, pluginTimings: false },
};

/** `apart` matches the imports of entries that another call bundles. */
async function bundle(input, { apart, ...output } = {}) {
  const keepApart = (id) => (apart?.test(id) ? { id: id.replace(/\.ts$/, ".cjs"), external: true } : null);
  const bundler = await rolldown({
    ...INPUT_OPTIONS,
    input,
    plugins: [{ name: "keep-apart", resolveId: (id, importer) => (importer ? keepApart(id) : null) }],
  });
  const result = await bundler.generate({
    format: "cjs",
    exports: "named",
    esModule: true,
    strict: true,
    minify: true,
    comments: false,
    // One character beyond ASCII makes Node decode a whole file the slow way.
    charset: "ascii",
    dynamicImportInCjs: false,
    entryFileNames: "[name].cjs",
    chunkFileNames: "[name]-[hash].cjs",
    ...output,
  });
  return result.output;
}

// `cuecard build` bundles a file from `standalone` and the plugins that the config chooses.
const pluginEntries = Object.fromEntries(listPlugins(workspace).map(({ name, entries }) => [name, entries[0]]));

const modules = bundle(
  { ...entries("cli", "hook", "plugin-process", "standalone"), ...pluginEntries },
  { apart: /\/import-module\.ts$/, codeSplitting: { groups: [await groupModules(workspace, INPUT_OPTIONS)] } },
);
const importer = bundle(entries("import-module"), { dynamicImportInCjs: true });
const parseWorker = bundle(
  { "parse-worker": join(workspace, "plugins/project-map/src/parse-worker.ts") },
  { codeSplitting: false },
);
const bins = ["cuecard", "cuecard-hook"].map((name) =>
  bundle(entries(name), { apart: /\/(cli|hook|plugin-process)\.ts$/, postBanner: "#!/usr/bin/env node" }),
);

// The bins are written last, since a running hook takes a new bin as the sign of a new version.
const files = (await Promise.all([modules, importer, parseWorker, ...bins])).flat();
for (const { fileName, code } of files) {
  writeInPlace(join(dist, fileName), code, { mode: code.startsWith("#!") ? 0o755 : 0o644 });
}

const licences = licencesOf(
  app,
  files.flatMap(({ moduleIds }) => moduleIds),
);
writeInPlace(join(dist, "LICENSES.txt"), licences);
const kept = new Set([...files.map(({ fileName }) => fileName), "LICENSES.txt", "kit"]);
for (const name of readdirSync(dist)) {
  if (!kept.has(name)) rmSync(join(dist, name), { recursive: true });
}

// `--bundles-only` is for a quick turn of work: it leaves what `cuecard new plugin` uses as it was.
if (!process.argv.includes("--bundles-only")) {
  for (const [name, bytes] of await kit(workspace, licences)) writeInPlace(join(dist, name), bytes);
}
