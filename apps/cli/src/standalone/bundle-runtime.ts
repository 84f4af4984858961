import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DiagnosticError, hashText, isRecord, messageOf } from "@cuecard/core";
import type { PluginEntry } from "@cuecard/engine/internal";
import type { Message, Plugin } from "esbuild";
import { libraryLine, libraryLoader } from "./libraries.ts";
import { headerFor } from "./runtime-header.ts";

export type ModuleFormat = "cjs" | "esm";

export interface RuntimeRequest {
  root: string;
  /** The installed package's dist/. */
  dist: string;
  plugins: PluginEntry[];
  format: ModuleFormat;
}

const BUILD = "CUECARD_RUNTIME_HASH";

/** These define `require`, `__filename`, `__dirname` and `bundleUrl` in either format. */
const PRELUDES: Record<ModuleFormat, string> = {
  cjs: '"use strict";const bundleUrl={get href(){return require("node:url").pathToFileURL(__filename).href}};',
  esm:
    'import{createRequire as bundleRequire}from"node:module";const bundleUrl={href:import.meta.url},' +
    'require=bundleRequire(bundleUrl.href),__filename=require("node:url").fileURLToPath(bundleUrl.href),' +
    '__dirname=require("node:path").dirname(__filename);',
};

/** The text of one file that holds the hook runtime, the CLI's everyday commands, and these plugins alone. */
export async function bundleRuntime({ root, dist, plugins, format }: RuntimeRequest): Promise<string> {
  const { build } = await import("esbuild");
  const libraries = new Map<string, string>();
  const result = await build({
    stdin: { contents: entryText(plugins), resolveDir: root },
    absWorkingDir: root,
    bundle: true,
    write: false,
    minify: true,
    platform: "node",
    target: "node20",
    format,
    logLevel: "silent",
    plugins: [shippedParts(dist, libraries)],
    // A plugin may not wait at its top level in either format, since hosts load the file with require().
    supported: { "top-level-await": false },
    define: {
      "import.meta.url": "bundleUrl.href",
      "import.meta.dirname": "__dirname",
      "import.meta.filename": "__filename",
    },
    banner: { js: PRELUDES[format] },
  }).catch(refuse);
  const licences = `/*\n${readFileSync(join(dist, "LICENSES.txt"), "utf8").replaceAll("*/", "* /")}*/`;
  const lines = [...libraries].map(([file, source]) => libraryLine(file, source)).sort();
  const text = `${headerFor(plugins)}\n${result.outputFiles[0]?.text}${licences}${lines.join("")}\n`;
  return text.replace(BUILD, hashText(text));
}

function entryText(plugins: PluginEntry[]): string {
  const text = JSON.stringify;
  const builtIns = plugins.filter(({ kind }) => kind === "given");
  const others = plugins.filter(({ kind }) => kind !== "given");
  const loaders = (entries: PluginEntry[], prefix: string): string =>
    entries
      .map(
        ({ specifier, path }) => `${text(prefix + specifier)}: () => import(${text(path ?? `part:${specifier}.js`)})`,
      )
      .join(", ");
  const bundled = others.map(({ specifier, kind, version }) => [specifier, { kind, version }]);
  return `import { standalone } from "part:standalone.js";
const modules = { ${loaders(others, "bundled:")} };
export const embed = standalone({
  file: __filename,
  build: ${text(BUILD)},
  plugins: { ${loaders(builtIns, "")} },
  bundled: ${text(Object.fromEntries(bundled))},
  importModule: (url) => modules[url]?.() ?? import(url),
});`;
}

/** Serves the ES modules that the package ships for this, and gathers in `libraries` those that they load. */
function shippedParts(dist: string, libraries: Map<string, string>): Plugin {
  const parts = JSON.parse(readFileSync(join(dist, "runtime-parts.json"), "utf8")) as Record<string, string>;
  const contentsOf = (file: string): string => {
    const source = parts[file] ?? readFileSync(join(dist, file), "utf8");
    if (!file.endsWith(".cjs")) return source;
    libraries.set(file, source);
    return libraryLoader(file);
  };
  return {
    name: "cuecard",
    setup(bundler) {
      bundler.onResolve({ filter: /^part:/ }, ({ path }) => ({ path: path.slice("part:".length), namespace: "part" }));
      bundler.onResolve({ filter: /^\.\//, namespace: "part" }, ({ path }) => ({
        path: path.slice(2),
        namespace: "part",
      }));
      bundler.onLoad({ filter: /./, namespace: "part" }, ({ path }) => ({ contents: contentsOf(path) }));
    },
  };
}

function refuse(error: unknown): never {
  const [first] = isRecord(error) && Array.isArray(error.errors) ? (error.errors as Message[]) : [];
  const place = first?.location ? `${first.location.file}:${first.location.line}: ` : "";
  throw new DiagnosticError({
    code: "build_failed",
    message: `${place}${first?.text ?? messageOf(error)}`,
    fix: "A bundled plugin must be plain JavaScript with its dependencies installed, and no top-level await.",
  });
}
