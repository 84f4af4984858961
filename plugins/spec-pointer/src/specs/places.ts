/** How a folder holds its specs. */
export interface Place {
  folder: string;
  /** `tree`: each directory with a spec.md, at any depth. `folders`: each child. `documents`: each Markdown file. */
  layout: "tree" | "folders" | "documents";
  /** Which children of a `folders` place are specs. */
  children?: RegExp;
}

/** The formats' own places. Where two specs have one name, the earlier place keeps it. */
const FIXED_PLACES: Place[] = [
  { folder: ".spec", layout: "tree" },
  { folder: "openspec/specs", layout: "tree" },
  { folder: "openspec/changes", layout: "folders", children: /^(?!archive$)[^.]/ },
  { folder: "specs", layout: "folders", children: /^\d{3,}-./ },
  { folder: ".kiro/specs", layout: "folders", children: /^[^.]/ },
  { folder: ".specify/specs", layout: "folders", children: /^\d{3,}-./ },
];

const IN_FIXED_PLACE = /^(\.spec|openspec\/(specs|changes)|specs\/\d{3,}-[^/]+|\.(kiro|specify)\/specs)(\/|$)/;
const SPEC_FOLDER = /^(openspec\/changes|specs|\.(kiro|specify)\/specs)\/[^/]+\//;

/** The name of a Spec Kit feature's folder, such as `001-albums`, for a path in that folder. */
export function findFeatureName(path: string): string | undefined {
  return /^(?:\.specify\/)?specs\/(\d{3,}-[^/]+)\//.exec(path)?.[1];
}

export function isOpenSpecChange(path: string): boolean {
  return path.startsWith("openspec/changes/");
}

/** A path as users write it, with forward slashes and no `.` parts or trailing slash. The root is empty. */
export function tidyPath(path: string): string {
  return path
    .split(/[/\\]/)
    .filter((part) => part !== "" && part !== ".")
    .join("/");
}

export function listPlaces(roots: string[]): Place[] {
  return [...FIXED_PLACES, ...roots.map((root): Place => ({ folder: tidyPath(root), layout: "documents" }))];
}

/** Whether the path is a spec, or is kept with one, in a format's own place. */
export function isInFixedPlace(path: string): boolean {
  return IN_FIXED_PLACE.test(path);
}

export function isMarkdown(path: string): boolean {
  return /\.(mdx?|markdown)$/i.test(path);
}

/** Whether the path could be a spec's text, judged without the index. */
export function mayBeSpec(path: string, roots: string[]): boolean {
  if (!isMarkdown(path)) return false;
  return isInFixedPlace(path) || roots.map(tidyPath).some((root) => root === "" || path.startsWith(`${root}/`));
}

/** Whether `path` holds the text of the spec whose main file is `specPath`. A task list states no behaviour. */
export function isTextOf(specPath: string, path: string): boolean {
  if (path === specPath) return true;
  const folder = isInFixedPlace(specPath) && SPEC_FOLDER.exec(specPath)?.[0];
  return !!folder && path.startsWith(folder) && /(?<!\/tasks)\.md$/i.test(path);
}
