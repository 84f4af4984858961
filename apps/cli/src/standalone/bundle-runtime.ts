import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DiagnosticError, isRecord, messageOf } from "@cuecard/core";
import type { PluginEntry } from "@cuecard/runtime";
import type { Message } from "esbuild";
import { headerFor } from "./runtime-header.ts";

export type ModuleFormat = "cjs" | "esm";

export interface RuntimeRequest {
  root: string;
  /** The installed package's dist/. */
  dist: string;
  plugins: PluginEntry[];
  /** The ids of the hosts that the config adds. */
  hostIds: string[];
  format: ModuleFormat;
}

/** These define `require`, `__filename`, `__dirname` and `bundleUrl` in either format. */
const PRELUDES: Record<ModuleFormat, string> = {
  cjs: '"use strict";const bundleUrl={get href(){return require("node:url").pathToFileURL(__filename).href}};',
  esm:
    'import{createRequire as bundleRequire}from"node:module";const bundleUrl={href:import.meta.url},' +
    'require=bundleRequire(bundleUrl.href),__filename=require("node:url").fileURLToPath(bundleUrl.href),' +
    '__dirname=require("node:path").dirname(__filename);',
};

/** The text of one file that holds the hook runtime, the CLI's everyday commands, and these plugins alone. */
export async function bundleRuntime(request: RuntimeRequest): Promise<string> {
  const { root, dist, plugins, format } = request;
  const { build } = await import("esbuild");
  const result = await build({
    stdin: { contents: entryText(request), resolveDir: root },
    absWorkingDir: root,
    bundle: true,
    write: false,
    minify: true,
    platform: "node",
    target: "node20",
    format,
    logLevel: "silent",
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
  return `${headerFor(plugins)}\n${result.outputFiles[0]?.text}${licences}\n`;
}

function entryText({ dist, plugins, hostIds }: RuntimeRequest): string {
  const text = JSON.stringify;
  const builtIns = plugins.filter(({ kind }) => kind === "given");
  const others = plugins.filter(({ kind }) => kind !== "given");
  const loaders = (entries: PluginEntry[], prefix: string): string =>
    entries
      .map(
        ({ specifier, path }) =>
          `${text(prefix + specifier)}: () => import(${text(path ?? join(dist, `plugin-${specifier}.cjs`))})`,
      )
      .join(", ");
  const bundled = others.map(({ specifier, kind, version }) => [specifier, { kind, version }]);
  return `import { standalone } from ${text(join(dist, "standalone.cjs"))};
const modules = { ${loaders(others, "bundled:")} };
export const embed = standalone({
  file: __filename,
  hostIds: ${text(hostIds)},
  plugins: { ${loaders(builtIns, "")} },
  bundled: ${text(Object.fromEntries(bundled))},
  importModule: (url) => modules[url]?.() ?? import(url),
});`;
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
