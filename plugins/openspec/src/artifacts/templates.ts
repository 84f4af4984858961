import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { isWithin, realPath, writeFileAtomic } from "@cuecard/files";
import { fail } from "../messages.ts";
import { readText } from "../project/disk.ts";
import { userCacheDirectory } from "../project/user-directories.ts";
import type { Artifact, Schema } from "./schema.ts";
import { SPEC_DRIVEN_TEXT } from "./spec-driven-text.ts";

/** What to tell an agent that writes `artifact`, and the text to start from. */
export function readGuide(
  env: Environment,
  schema: Schema,
  artifact: Artifact,
): { instruction: string | undefined; template: string } {
  const builtIn = schema.directory ? undefined : SPEC_DRIVEN_TEXT[artifact.id];
  if (builtIn) return builtIn;
  const path = templatePath(env, schema, artifact);
  const template = readText(path);
  if (template === undefined) fail("change_error", `The template ${path} does not exist.`, "Create it.");
  return { instruction: artifact.instruction, template };
}

/** The file that holds a template. The built-in ones are bundled, so they are written to the user's cache first. */
export function templatePath(env: Environment, schema: Schema, artifact: Artifact): string {
  if (schema.directory) {
    const path = realPath(join(schema.directory, "templates", artifact.template));
    if (isWithin(realPath(schema.directory), path)) return path;
    const message = `The template ${artifact.template} links to a file outside ${schema.directory}.`;
    fail("change_error", message, "Copy the file into the schema's templates/ folder.");
  }
  const path = join(userCacheDirectory(env), "schemas", schema.name, "templates", artifact.template);
  const text = SPEC_DRIVEN_TEXT[artifact.id]?.template ?? "";
  if (readText(path) !== text) writeFileAtomic(path, text);
  return path;
}
