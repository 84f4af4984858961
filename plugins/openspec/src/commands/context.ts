import { writeFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { type Answer, type Call, noteConfigProblems, openRoot } from "../cli/call.ts";
import { fail } from "../messages.ts";
import { readKind } from "../project/disk.ts";
import { fetchCommand, resolveReferences } from "../stores/references.ts";

export async function context(call: Call): Promise<Answer> {
  const { root, project } = await openRoot(call, false);
  await noteConfigProblems(call, project);
  const { entries, status } = await resolveReferences(call.env, (await project.config()).references, root.store_id);
  const members = entries.map(({ store_id: id, root: path, status }) => ({
    role: "referenced_store",
    id,
    ...(path ? { path, fetch: fetchCommand(id) } : {}),
    status,
  }));
  const file = call.value("code-workspace");
  if (file !== undefined) {
    const stores = members.flatMap(({ id, path }) => (path ? [{ name: `ref:${id}`, path }] : []));
    const folders = [{ name: root.store_id ?? basename(root.path), path: root.path }, ...stores];
    writeWorkspace(resolve(call.cwd, file), folders, call.has("force"));
  }
  return {
    document: { root: { ...root, role: "openspec_root" }, members, status },
    lines: () => [
      `Root: ${root.path}`,
      ...members.map(
        ({ id, path, fetch }) => `Reference ${id}: ${path ? `${path}. To read a spec: ${fetch}` : "not available"}`,
      ),
      ...(file === undefined ? [] : [`Wrote ${file}.`]),
    ],
    findings: [...members.flatMap((member) => member.status), ...status],
  };
}

function writeWorkspace(path: string, folders: { name: string; path: string }[], force: boolean): void {
  if (readKind(path) && !force) {
    fail("context_file_exists", `${path} already exists.`, "Pass --force to replace it.", "context.output");
  }
  if (!readKind(dirname(path))) {
    fail("context_output_dir_missing", `${dirname(path)} does not exist.`, "Create it first.", "context.output");
  }
  writeFileSync(path, `${JSON.stringify({ folders }, null, 2)}\n`);
}
