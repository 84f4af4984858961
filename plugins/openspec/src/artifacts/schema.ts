/** One file, or set of files, that a change is planned in. */
export interface Artifact {
  id: string;
  /** A path or glob, relative to the change. */
  generates: string;
  description: string;
  /** A file in the schema's `templates/` folder. */
  template: string;
  instruction?: string | undefined;
  requires: string[];
}

export interface Schema {
  name: string;
  description: string;
  source: "project" | "user" | "package";
  /** Left out for the built-in schema, which has no files. */
  directory?: string;
  artifacts: Artifact[];
  /** What implementation needs first, and the file whose checkboxes track it. */
  apply: { requires: string[]; tracks?: string | undefined; instruction?: string | undefined };
}

/** Each artifact after those that it requires, and otherwise as declared. Those in a cycle are left out. */
export function buildOrder(artifacts: Artifact[]): Artifact[] {
  const placed = new Map<string, Artifact>();
  for (;;) {
    const next = artifacts.find(({ id, requires }) => !placed.has(id) && requires.every((need) => placed.has(need)));
    if (!next) return [...placed.values()];
    placed.set(next.id, next);
  }
}

/** Whether an artifact is a change's deltas, which `skip_specs` stands in for. */
export function isSpecsArtifact(artifact: Artifact): boolean {
  return /^(\.\/)?specs\//.test(artifact.generates);
}
