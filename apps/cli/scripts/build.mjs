// Bundles both bins into dist/, so that the package installs with none of the workspace beside it.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { FROM_SOURCE, inAscii, writeInPlace } from "./bundling.mjs";
import { writeShippedFiles } from "./shipped-files.mjs";

const app = join(dirname(fileURLToPath(import.meta.url)), "..");
const manifest = JSON.parse(readFileSync(join(app, "package.json"), "utf8"));

/** Libraries that most events never need are files of their own, read only when they are. */
const SEPARATE = { zod: "zod", yaml: "yaml", "@cuecard/shell": "shell", "../mcp/mcp-server.ts": "mcp-server" };

const BUNDLES = {
  cuecard: "src/entries/cuecard.ts",
  "cuecard-hook": "src/entries/cuecard-hook.ts",
  "save-caches": "src/entries/save-caches.ts",
  cli: "src/entries/cli.ts",
  hooks: "../hooks/src/main.ts",
  shell: "../../packages/shell/src/index.ts",
  "parse-worker": "../../plugins/project-map/src/parse-worker.ts",
  "mcp-server": "src/mcp/mcp-server.ts",
  zod: "zod",
  yaml: "yaml",
};
const BINS = ["cuecard", "cuecard-hook"];

const separate = {
  name: "separate",
  setup(bundler) {
    bundler.onResolve({ filter: /^(zod|yaml|@cuecard\/shell|\.\.\/mcp\/mcp-server\.ts)$/ }, ({ path, kind }) =>
      kind === "entry-point" ? undefined : { path: `./${SEPARATE[path]}.cjs`, external: true, sideEffects: false },
    );
  },
};

/** The lazy imports that an ordinary event takes. Compiled code is read whole, so each other one is a file apart. */
const EVERYDAY =
  /^@cuecard\/plugin-|\/(adapter|guard|hooks|change-block|prompt|freshness|stop-gate|sweep|interruptible|shield)\.ts$/;

const rare = new Map();

const keepRareApart = {
  name: "rare",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, async ({ path, kind, resolveDir }) => {
      const isInProcess = /^\.\/(opencode|pi)\//.test(path);
      if (kind !== "dynamic-import" || path.startsWith("node:") || (EVERYDAY.test(path) && !isInProcess)) return;
      const { path: file } = await bundler.resolve(path, { kind: "import-statement", resolveDir });
      const parts = relative(join(app, "../.."), file)
        .split(/node_modules/)
        .at(-1)
        .replace(/\.\w+$/, "")
        .split(/[\\/]/);
      const name = parts.filter((part) => !/^(|src|apps|packages|plugins)$/.test(part)).join("-");
      rare.set(name, file);
      return { path: `./${name}.cjs`, external: true };
    });
  },
};

const inputs = [];

async function bundle(name) {
  const isBin = BINS.includes(name);
  const { outputFiles, metafile } = await build({
    absWorkingDir: app,
    entryPoints: [BUNDLES[name] ?? rare.get(name)],
    ...FROM_SOURCE,
    write: false,
    metafile: true,
    minify: true,
    format: "cjs",
    external: Object.keys(manifest.dependencies),
    plugins: name === "hooks" ? [separate, keepRareApart] : [separate],
    supported: { "dynamic-import": isBin },
    define: { CUECARD_VERSION: JSON.stringify(manifest.version), "import.meta.url": "bundleUrl.href" },
    banner: {
      js: isBin
        ? "#!/usr/bin/env node"
        : '"use strict";const bundleUrl={get href(){return require("node:url").pathToFileURL(__filename).href}};',
    },
  });
  inputs.push(...Object.keys(metafile.inputs));
  const { text } = outputFiles[0];
  return [name, name === "hooks" ? inAscii(text) : text];
}

const bundles = await Promise.all(Object.keys(BUNDLES).map(bundle));
bundles.push(...(await Promise.all([...rare.keys()].sort().map(bundle))));
const hash = createHash("sha256").update(JSON.stringify(bundles)).digest("hex").slice(0, 16);
for (const [name, text] of bundles) {
  const mode = BINS.includes(name) ? 0o755 : 0o644;
  writeInPlace(join(app, "dist", `${name}.cjs`), text.replaceAll("CUECARD_BUILD_HASH", hash), { mode });
}
// `--bundles-only` is for a quick turn of work: it leaves what `cuecard build` and `cuecard new plugin` use as it was.
if (!process.argv.includes("--bundles-only")) {
  await writeShippedFiles({ app, version: manifest.version, inputs, separate });
}
