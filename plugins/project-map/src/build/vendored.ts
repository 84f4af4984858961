import { inspect } from "../disk.ts";
import { nameOf } from "../paths.ts";

const BORROWED_OR_BUILT = /(?:^|\/)(?:vendor|dist)(?=\/)/gi;
const MANIFESTS = ["package.json", "go.mod", "composer.json", "Gemfile", "Cargo.toml", "pyproject.toml", "setup.py"];
const HOLDS_ASSETS = /^(?:assets|static|public|www|wwwroot|js|javascripts?|css|stylesheets)$/i;
const IN_ASSETS = /(?:^|\/)(?:assets|static|public|wwwroot|third[_-]?party)\//i;

/**
 * Tells whether a path lies in a `vendor/` or `dist/` that a tool fills: one at the top of a package, or among a
 * site's assets. Anywhere else those are ordinary words, as in a shop's `src/app/vendor/`.
 */
export function createVendoredCheck(root: string): (path: string) => boolean {
  const verdicts = new Map<string, boolean>();
  const isToolParent = (parent: string): boolean => {
    if (parent === "" || HOLDS_ASSETS.test(nameOf(parent)) || IN_ASSETS.test(`${parent}/`)) return true;
    return [...MANIFESTS, ".git"].some((name) => inspect(`${root}/${parent}/${name}`));
  };
  return (path) => {
    for (const { index } of path.matchAll(BORROWED_OR_BUILT)) {
      const parent = path.slice(0, index);
      if (!verdicts.has(parent)) verdicts.set(parent, isToolParent(parent));
      if (verdicts.get(parent)) return true;
    }
    return false;
  };
}
