/** The names of lock files in lower case, by the tool that writes them. */
const LOCK_FILES: Record<string, string> = {
  npm: "package-lock.json npm-shrinkwrap.json",
  pnpm: "pnpm-lock.yaml",
  yarn: "yarn.lock",
  bun: "bun.lock bun.lockb",
  deno: "deno.lock",
  cargo: "cargo.lock",
  go: "go.sum go.work.sum",
  poetry: "poetry.lock",
  uv: "uv.lock",
  pdm: "pdm.lock",
  pipenv: "pipfile.lock",
  pixi: "pixi.lock",
  "conda-lock": "conda-lock.yml",
  bundler: "gemfile.lock gems.locked",
  composer: "composer.lock",
  mix: "mix.lock",
  rebar3: "rebar.lock",
  pub: "pubspec.lock",
  CocoaPods: "podfile.lock",
  Carthage: "cartfile.resolved",
  swift: "package.resolved",
  dotnet: "packages.lock.json",
  paket: "paket.lock",
  gradle: "gradle.lockfile",
  bazel: "module.bazel.lock",
  nix: "flake.lock",
  terraform: ".terraform.lock.hcl",
  helm: "chart.lock",
  conan: "conan.lock",
  renv: "renv.lock",
  stack: "stack.yaml.lock",
  cabal: "cabal.project.freeze",
};

/** The tool that writes a lock file of this name; undefined for any other name. */
export function findLockFileTool(name: string): string | undefined {
  const lower = name.toLowerCase();
  return Object.entries(LOCK_FILES).find(([, names]) => names.includes(lower) && names.split(" ").includes(lower))?.[0];
}
