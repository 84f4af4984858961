import { posix } from "node:path";
import type { Dependencies, FileFacts } from "../parse/facts.ts";
import { isTest, type Language, languageOf } from "../parse/languages.ts";
import { distance, nameOf, parentOf, stemOf } from "../paths.ts";

const STANDS_FOR_DIRECTORY = /\/(?:index|mod|__init__)$/;
const EXTENSION = /\.(?:[cm]?[jt]sx?|vue|svelte|py|rb|php|sh|bash)$/;
const STANDARD_HEADER =
  /^(?:[a-z_]+$|sys\/|(?:std[a-z]+|assert|ctype|errno|fcntl|float|inttypes|limits|math|signal|strings?|time|unistd)\.h$)/;
/** Past this many modules of one name, only an exact path is worth looking for. */
const MAX_NAMESAKES = 300;

/** Sets the `dependencies` of `files`, which are among `all`, and gives the paths where that changed anything. */
export function resolveImports(files: FileFacts[], all: FileFacts[]): string[] {
  const importers = files.filter(({ imports }) => imports?.length);
  if (importers.length === 0) return [];
  const resolver = new ImportResolver(all);
  return importers.flatMap((facts) => {
    const before = facts.dependencies && JSON.stringify(facts.dependencies);
    facts.dependencies = resolver.dependenciesOf(facts);
    return before && before === JSON.stringify(facts.dependencies) ? [] : facts.path;
  });
}

function familyOf(language: Language | undefined): string {
  return language === "typescript" || language === "tsx" ? "javascript" : (language ?? "");
}

/** Resolves by the shape of the paths, with no compiler's settings: the nearest module whose path ends as the import. */
class ImportResolver {
  /** Keyed by `family:module`, where a module is a path as an import would spell it in full. */
  readonly #modules = new Map<string, string>();
  readonly #byLastPart = new Map<string, string[]>();
  readonly #packages = new Map<string, string>();
  readonly #resolved = new Map<string, string | undefined>();

  constructor(files: FileFacts[]) {
    for (const { path, definitions, packageName } of files) {
      if (packageName && !isTest(path)) this.#packages.set(packageName, parentOf(path));
      if (path.endsWith("/Cargo.toml") && !isTest(path))
        this.#packages.set(nameOf(parentOf(path)).replaceAll("-", "_"), parentOf(path));
      if (!definitions) continue;
      const family = familyOf(languageOf(path));
      if (family === "go") this.#add(family, parentOf(path), parentOf(path));
      // The folder `Shop.Api/Models` holds the namespace `Shop.Api.Models`.
      else if (family === "c-sharp") this.#add(family, parentOf(path).replace(/(?<=\w)\./g, "/"), parentOf(path));
      else if (family === "cpp") this.#add(family, path, path);
      else this.#add(family, stemOf(path).replace(/\.d$/, ""), path);
    }
  }

  dependenciesOf({ path, imports = [] }: FileFacts): Dependencies {
    const family = familyOf(languageOf(path));
    const directory = parentOf(path);
    const inside = new Set<string>();
    const outside = new Set<string>();
    for (const imported of imports) {
      const key = `${family}:${/^s(?:elf|uper)\//.test(imported) ? path : directory}:${imported}`;
      if (!this.#resolved.has(key)) this.#resolved.set(key, this.#resolve(family, path, imported));
      const target = this.#resolved.get(key);
      if (target === undefined) outside.add(packageOf(family, imported));
      else if (target !== path) inside.add(target);
    }
    outside.delete("");
    return { inside: [...inside], outside: [...outside] };
  }

  #add(family: string, module: string, target: string): void {
    for (const spelling of [module, module.replace(STANDS_FOR_DIRECTORY, "")]) {
      if (this.#modules.has(`${family}:${spelling}`)) continue;
      this.#modules.set(`${family}:${spelling}`, target);
      const key = `${family}:${nameOf(spelling)}`;
      const namesakes = this.#byLastPart.get(key);
      if (namesakes) namesakes.push(spelling);
      else this.#byLastPart.set(key, [spelling]);
    }
  }

  #resolve(family: string, importer: string, spelled: string): string | undefined {
    const directory = parentOf(importer);
    const imported = family === "cpp" ? spelled : spelled.replace(EXTENSION, "");
    const exact = (module: string): string | undefined => this.#modules.get(`${family}:${module}`);
    const nearest = (module: string): string | undefined => this.#nearest(family, directory, module);
    if (imported.startsWith(".")) {
      const module = posix.join(directory, imported).replace(/\/$/, "");
      return family === "python"
        ? dropTail(module, exact, 1)
        : (exact(module) ?? exact(`${module}/index`.replace(/^\.\//, "")));
    }
    switch (family) {
      case "javascript":
        // SvelteKit's name for `src/lib`.
        if (imported.startsWith("$lib/")) return nearest(imported.slice(1));
        return /^[@~#]\//.test(imported) ? nearest(imported.slice(2)) : this.#packages.get(packageOf(family, imported));
      case "rust":
        return this.#resolveRust(importer, imported, exact);
      case "python":
        return dropTail(imported, nearest, 1);
      case "java":
        return dropTail(imported, nearest, 2);
      // Their first parts name the module or namespace, which need not be a directory.
      case "go":
        return imported.includes(".") ? dropHead(imported, exact) : undefined;
      case "php":
      case "c-sharp":
        return /^(?:System|Microsoft)\b/.test(imported) ? undefined : dropHead(imported, nearest, 2);
      default:
        return exact(posix.join(directory, imported)) ?? nearest(imported);
    }
  }

  #resolveRust(importer: string, imported: string, exact: (module: string) => string | undefined): string | undefined {
    const [first = ""] = imported.split("/", 1);
    const own = stemOf(importer).replace(/\/(?:mod|lib|main)$/, "");
    let base = this.#packages.has(first) ? `${this.#packages.get(first)}/src` : `${own}/${first}`;
    if (first === "self") base = own;
    if (first === "super") base = parentOf(own);
    if (first === "crate") {
      base = parentOf(importer);
      while (base !== "." && !exact(`${base}/lib`) && !exact(`${base}/main`)) base = parentOf(base);
    }
    const rest = imported.slice(first.length).replaceAll("/super", "/..");
    const module = rest.includes("..") || base === "." ? posix.join(base, rest) : base + rest;
    return (
      dropTail(module, (path) => (path.length >= base.length || rest.includes("..") ? exact(path) : undefined), 4) ??
      exact(`${base}/lib`)
    );
  }

  #nearest(family: string, directory: string, module: string): string | undefined {
    const namesakes = this.#byLastPart.get(`${family}:${nameOf(module)}`) ?? [];
    if (namesakes.length > MAX_NAMESAKES) return this.#modules.get(`${family}:${module}`);
    let best: string | undefined;
    for (const candidate of namesakes) {
      if (candidate !== module && !candidate.endsWith(`/${module}`)) continue;
      // `import json` does not mean a json.py inside some package.
      if (family === "python" && this.#modules.has(`python:${candidate.slice(0, -module.length)}__init__`)) continue;
      if (best === undefined || distance(directory, candidate) < distance(directory, best)) best = candidate;
    }
    return best && this.#modules.get(`${family}:${best}`);
  }
}

/** Tries a module, then without up to `most` of its last parts, which may name what is inside it. */
function dropTail(module: string, find: (module: string) => string | undefined, most: number): string | undefined {
  const found = find(module);
  return found !== undefined || most === 0 || !module.includes("/")
    ? found
    : dropTail(parentOf(module), find, most - 1);
}

function dropHead(module: string, find: (module: string) => string | undefined, most = 4): string | undefined {
  const found = find(module);
  const slash = module.indexOf("/");
  return found !== undefined || most === 0 || slash < 0 ? found : dropHead(module.slice(slash + 1), find, most - 1);
}

/** The outside package that an import names; empty for a relative one, or the language's own library. */
function packageOf(family: string, imported: string): string {
  if (
    /^(?:\.|node:|(?:std|core|alloc|crate|self|super|javax?|System|Microsoft|__future__|typing)(?:\/|$))/.test(imported)
  )
    return "";
  if (family === "go") return imported.includes(".") ? nameOf(imported.replace(/\/v\d+$/, "")) : "";
  if (family === "cpp" && STANDARD_HEADER.test(imported)) return "";
  if (family === "java") return imported.split("/", 2).join(".");
  return imported.split("/", imported.startsWith("@") ? 2 : 1).join("/");
}
