// Compares the built packages' public types with the reports in api/: node scripts/api-report.mjs [--write] [WORKSPACE].
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CompilerState, Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { conclude, PRIVATE_SUBPATHS, publicPackages } from "./packages.mjs";
import { root } from "./workspace.mjs";

const writes = process.argv.includes("--write");
const workspace = process.argv.slice(2).find((word) => word !== "--write") ?? root;
const scratch = mkdtempSync(join(tmpdir(), "cuecard-api-"));

const entries = publicPackages(workspace).flatMap(({ directory, manifest }) =>
  Object.entries(manifest.exports ?? {})
    .filter(([subpath, target]) => target.types && !PRIVATE_SUBPATHS.includes(subpath))
    .map(([subpath, { types }]) => ({
      directory,
      types: join(directory, types),
      mainTypes: join(directory, manifest.exports["."].types),
      name: `${manifest.name.replace("@cuecard/", "")}${subpath.slice(1).replaceAll("/", "-")}`,
    })),
);

function configOf({ directory, types, name }) {
  const compilerOptions = {
    module: "nodenext",
    target: "es2023",
    strict: true,
    skipLibCheck: true,
    types: ["node"],
    typeRoots: [join(root, "node_modules/@types")],
  };
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(directory, "package.json"),
    configObject: {
      projectFolder: directory,
      mainEntryPointFilePath: types,
      newlineKind: "lf",
      compiler: { overrideTsconfig: { compilerOptions, files: [types] } },
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportFolder: scratch,
        reportTempFolder: join(scratch, "new"),
        includeForgottenExports: true,
      },
      messages: { extractorMessageReporting: { default: { logLevel: "none" } } },
    },
  });
}

/** The declarations alone, so that rewording a comment or an import changes no report. */
function declarationsOf(report) {
  const code = /```ts\n(.*)```/s.exec(report)[1];
  return `${code
    .replace(/^ *\/\/.*\n/gm, "")
    .replace(/^import type /gm, "import ")
    .trim()}\n`;
}

function problemsOf(entry, compilerState) {
  const problems = [];
  const messageCallback = (message) => {
    message.handled = true;
    if (message.messageId !== "ae-forgotten-export") return;
    // A subpath may use the types that the package's main entry exports.
    const symbol = /"(\w+)"/.exec(message.text)[1];
    const isInMain = new RegExp(`\\b${symbol}\\b`).test(readFileSync(entry.mainTypes, "utf8"));
    if (entry.types === entry.mainTypes || !isInMain) problems.push(`${entry.name}: ${message.text}`);
  };
  Extractor.invoke(configOf(entry), { localBuild: true, compilerState, messageCallback });
  const report = declarationsOf(readFileSync(join(scratch, `${entry.name}.api.md`), "utf8"));
  if (PRIVATE_SUBPATHS.some((subpath) => new RegExp(`@cuecard/\\w+${subpath.slice(1)}`).test(report))) {
    problems.push(`${entry.name}: a public type needs one from a subpath that is not public.`);
  }
  const path = join(workspace, "api", `${entry.name}.txt`);
  if (writes) writeFileSync(path, report);
  const committed = existsSync(path) ? readFileSync(path, "utf8").replaceAll("\r\n", "\n") : "";
  if (committed === report) return problems;
  const only = (text, other, sign) =>
    text.split("\n").flatMap((line) => (other.split("\n").includes(line) ? [] : `${sign} ${line}`));
  const change = [...only(committed, report, "-"), ...only(report, committed, "+")];
  return [...problems, `${entry.name}: the public API has changed. If that is meant, run: npm run api`, ...change];
}

try {
  if (writes) mkdirSync(join(workspace, "api"), { recursive: true });
  const state = CompilerState.create(configOf(entries[0]), {
    additionalEntryPoints: entries.map(({ types }) => types),
  });
  conclude(
    entries.flatMap((entry) => problemsOf(entry, state)),
    `The public API of ${entries.length} entry points is as reported.`,
  );
} finally {
  rmSync(scratch, { recursive: true });
}
