import type { Schema } from "./schema.ts";

/** The default schema. Its instructions and templates are in spec-driven-text.ts, which hooks never load. */
export const SPEC_DRIVEN: Schema = {
  name: "spec-driven",
  description: "A proposal, then delta specs and a design, then tasks.",
  source: "package",
  artifacts: [
    {
      id: "proposal",
      generates: "proposal.md",
      description: "Why the change is needed, and which capabilities it touches.",
      template: "proposal.md",
      requires: [],
    },
    {
      id: "specs",
      generates: "specs/**/*.md",
      description: "The requirements that the change adds, modifies, removes or renames.",
      template: "spec.md",
      requires: ["proposal"],
    },
    {
      id: "design",
      generates: "design.md",
      description: "How the change will be built, and why that way.",
      template: "design.md",
      requires: ["proposal"],
    },
    {
      id: "tasks",
      generates: "tasks.md",
      description: "The work, as a checklist.",
      template: "tasks.md",
      requires: ["specs", "design"],
    },
  ],
  apply: { requires: ["tasks"], tracks: "tasks.md" },
};
