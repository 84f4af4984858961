// Checks that imports point one way, between packages and within each: node scripts/check-imports.mjs [WORKSPACE].
import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, relative } from "node:path";
import { findFilesInCircles } from "./import-circles.mjs";
import { conclude, PRIVATE_SUBPATHS, workspacePackages } from "./packages.mjs";
import { root } from "./workspace.mjs";

/** Which of the workspace's packages each library may import. The apps, the benchmarks and the host tests are on top. */
const MAY_IMPORT = {
  "packages/core": [],
  "packages/files": ["core"],
  "packages/shell": ["core", "files"],
  "packages/engine": ["core", "files", "shell"],
  "packages/hosts": ["core", "files"],
  "packages/runtime": ["core", "files", "engine", "hosts", "plugin"],
  "packages/testkit": ["core", "files", "engine"],
};
const FOR_PLUGINS = ["core", "files"];
const ON_TOP = /^(apps\/|packages\/(bench|e2e)$)/;

/** A shell's grammar is recursive: a word may hold a command, which holds words. */
const RECURSIVE = /^packages.shell.src.(syntax|powershell)./;

const IMPORT = /^(?:(?:import|export)\b[^;"'`=]*?\bfrom|import) "([^"$]+)";|(?<!["'`\w.])import\("([^"$]+)"\)/gm;

function faultOf(specifier, file, { folder, directory, manifest }) {
  if (specifier.startsWith(".")) {
    const staysInside = !relative(directory, join(dirname(file), specifier)).startsWith("..");
    return staysInside ? undefined : "a path into another package";
  }
  if (isBuiltin(specifier)) return folder === "packages/core" ? "core does no I/O" : undefined;
  const [, name, subpath = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier);
  // The CLI's libraries are bundled into it.
  const isBundled = manifest.private || manifest.bin;
  const declared = { ...manifest.dependencies, ...(isBundled && manifest.devDependencies) };
  if (/^(@cuecard\/|cuecard$)/.test(name) && !ON_TOP.test(folder)) {
    const isPlugin = folder.startsWith("plugins/");
    const allowed = isPlugin ? FOR_PLUGINS : (MAY_IMPORT[folder] ?? []);
    if (!allowed.includes(name.replace(/^@cuecard\/|-.*/g, "")))
      return `${folder} may import only [${allowed.join(", ")}]`;
    if (isPlugin && PRIVATE_SUBPATHS.includes(`.${subpath}`)) return "a plugin uses only what is public";
  }
  if (folder.startsWith("apps/") && name === "@cuecard/engine" && subpath) return "an app goes through the runtime";
  if (folder === "apps/hooks" && name === "cuecard") return "the hook runtime lies below the CLI";
  return Object.hasOwn(declared, name) ? undefined : "it is not among the package's dependencies";
}

function faultsIn(owner, workspace) {
  const source = join(owner.directory, "src");
  const files = readdirSync(source, { recursive: true }).filter((name) => name.endsWith(".ts"));
  const circular = findFilesInCircles(files.map((name) => join(source, name))).map((file) => relative(workspace, file));
  const circles = circular.filter((file) => !RECURSIVE.test(file)).map((file) => `${file} is in a circle of imports.`);
  const faults = files.flatMap((name) => {
    const file = join(source, name);
    return [...readFileSync(file, "utf8").matchAll(IMPORT)].flatMap(([, fixed, lazy]) => {
      const fault = faultOf(fixed ?? lazy, file, owner);
      return fault ? `${relative(workspace, file)} imports ${fixed ?? lazy}: ${fault}.` : [];
    });
  });
  return [...faults, ...circles];
}

const workspace = process.argv[2] ?? root;
conclude(
  workspacePackages(workspace).flatMap((owner) => faultsIn(owner, workspace)),
  "Imports point one way.",
);
