// Packs each public package, once built, and checks its tarball: node scripts/check-packages.mjs [WORKSPACE].
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compileFunction } from "node:vm";
import { checkPackage, createPackageFromTarballData } from "@arethetypeswrong/core";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { conclude, publicPackages } from "./packages.mjs";
import { must, pnpm, root } from "./workspace.mjs";

const workspace = process.argv[2] ?? root;
const licence = readFileSync(join(root, "LICENSE"), "utf8");
const { engines } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** The packages are ES modules, which the Node versions in `engines` can also require. */
const SUPPORTED_RESOLUTIONS = ["node16-esm", "bundler"];

/** publint guesses a file's format, and a library's message that quotes an import misleads it. Node's parser decides. */
function isWrongGuess({ code, args }, read) {
  if (code !== "FILE_INVALID_EXPLICIT_FORMAT" || args.expectFormat !== "CJS") return false;
  try {
    compileFunction(read(args.actualFilePath.slice(1)));
    return true;
  } catch {
    return false;
  }
}

async function problemsOf(bytes) {
  const files = createPackageFromTarballData(bytes);
  const read = (path) => files.tryReadFile(`/node_modules/${files.packageName}/${path}`);
  const manifest = JSON.parse(read("package.json"));
  const tarball = bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length);
  const { messages, pkg } = await publint({ pack: { tarball }, level: "warning", strict: true });
  const types = manifest.exports ? await checkPackage(files) : undefined;
  const isSupported = ({ resolutionKind }) => !resolutionKind || SUPPORTED_RESOLUTIONS.includes(resolutionKind);
  const problems = [
    ...messages
      .filter((message) => !isWrongGuess(message, read))
      .map((message) => formatMessage(message, pkg, { color: false })),
    ...(types?.problems ?? []).filter(isSupported).map((problem) => `wrong types: ${JSON.stringify(problem)}`),
    types?.types === false && "it has no types",
    !read("README.md") && "it has no README.md",
    read("LICENSE") !== licence && "its LICENSE is not the project's",
    manifest.engines?.node !== engines.node && `engines.node is not ${engines.node}`,
    !manifest.files && "it has no list of files",
    !manifest.description && "it has no description",
  ];
  return problems.filter(Boolean).map((problem) => `${manifest.name}: ${problem}`);
}

const directory = mkdtempSync(join(tmpdir(), "cuecard-packages-"));
try {
  const filters = publicPackages(workspace).flatMap(({ manifest }) => ["--filter", manifest.name]);
  must(pnpm([...filters, "pack", "--pack-destination", directory], { quiet: true, cwd: workspace }));
  const tarballs = readdirSync(directory);
  const problems = tarballs.length === filters.length / 2 ? [] : ["Not every public package was packed."];
  for (const name of tarballs) problems.push(...(await problemsOf(readFileSync(join(directory, name)))));
  conclude(problems, `${tarballs.length} packages are fit to publish.`);
} finally {
  rmSync(directory, { recursive: true });
}
