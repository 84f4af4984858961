// The libraries that `cuecard new plugin` hands to an author, each as a tarball that depends on nothing published.

import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { create } from "tar";
import { FROM_SOURCE } from "./bundling.mjs";

const LIBRARIES = { core: ["index", "internal"], files: ["index"], engine: ["index"], testkit: ["index"] };

const REQUIRE = 'import{createRequire as kitRequire}from"node:module";const require=kitRequire(import.meta.url);';

const siblings = {
  name: "siblings",
  setup(bundler) {
    bundler.onResolve({ filter: /^@cuecard\/(core|files|engine)$/ }, ({ path }) => ({ path, external: true }));
  },
};

/** Pairs of a path under dist/ and a tarball's bytes. */
export async function kit(workspace, licences) {
  const scratch = mkdtempSync(join(tmpdir(), "cuecard-kit-"));
  try {
    await emitTypes(workspace, scratch);
    return await Promise.all(Object.keys(LIBRARIES).map((name) => pack(name, workspace, scratch, licences)));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function emitTypes(workspace, scratch) {
  const config = join(scratch, "tsconfig.json");
  const compilerOptions = {
    noCheck: true,
    emitDeclarationOnly: true,
    customConditions: ["@cuecard/source"],
    typeRoots: [join(workspace, "node_modules/@types")],
    rootDir: join(workspace, "packages"),
    outDir: join(scratch, "types"),
  };
  const files = Object.entries(LIBRARIES).flatMap(([name, entries]) =>
    entries.map((entry) => join(workspace, "packages", name, `src/${entry}.ts`)),
  );
  const base = join(workspace, "tsconfig.base.json");
  writeFileSync(config, JSON.stringify({ extends: base, compilerOptions, files, include: [] }));
  await promisify(execFile)(process.execPath, [join(workspace, "node_modules/typescript/bin/tsc"), "-p", config]);
}

async function pack(name, workspace, scratch, licences) {
  const source = join(workspace, "packages", name);
  const directory = join(scratch, name, "package");
  const entries = LIBRARIES[name];
  await build({
    entryPoints: entries.map((entry) => join(source, `src/${entry}.ts`)),
    outdir: directory,
    ...FROM_SOURCE,
    // The two that an author's own build takes code from stay readable, and free of side effects.
    ...(name === "engine" && { minify: true, banner: { js: REQUIRE } }),
    absWorkingDir: source,
    format: "esm",
    plugins: [siblings],
  });
  const types = join(scratch, "types", name, "src");
  for (const file of reachedFrom(entries.map((entry) => join(types, `${entry}.d.ts`)))) {
    const target = join(directory, relative(types, file));
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, readFileSync(file));
  }
  const { version, description, license } = JSON.parse(readFileSync(join(source, "package.json"), "utf8"));
  const exports = Object.fromEntries(entries.map((entry) => [entry === "index" ? "." : `./${entry}`, `./${entry}.js`]));
  const manifest = {
    name: `@cuecard/${name}`,
    version,
    description,
    license,
    type: "module",
    sideEffects: false,
    exports,
  };
  writeFileSync(join(directory, "package.json"), JSON.stringify(manifest, null, 2));
  writeFileSync(join(directory, "LICENSE"), name === "engine" ? licences : readFileSync(join(workspace, "LICENSE")));

  const file = join(scratch, `${name}.tgz`);
  const paths = readdirSync(directory, { recursive: true }).filter((path) => /\.\w+$|LICENSE/.test(path));
  const options = { file, cwd: directory, prefix: "package", gzip: true, portable: true, mtime: new Date(1e12) };
  await create(options, paths.sort());
  return [`kit/cuecard-${name}.tgz`, readFileSync(file)];
}

/** These declaration files, and those that they import. */
function reachedFrom(entries) {
  const reached = new Set(entries);
  for (const file of reached) {
    for (const [, path] of readFileSync(file, "utf8").matchAll(/"(\.[^"]+)\.ts"/g)) {
      reached.add(join(dirname(file), `${path}.d.ts`));
    }
  }
  return reached;
}
