/** A file that a diff changes. */
export interface DiffTarget {
  path: string;
  /** Whether the path begins with a directory such as `a/`, which `-p1` takes off. */
  hasPrefix: boolean;
  isRemoved: boolean;
}

/** The files that a unified, context or git diff changes. */
export function diffTargets(diff: string): DiffTarget[] {
  const targets: DiffTarget[] = [];
  const lines = diff.split(/\r?\n/);
  for (const [index, line] of lines.entries()) {
    const next = lines[index + 1] ?? "";
    if ((line.startsWith("--- ") && next.startsWith("+++ ")) || (/^\*\*\* \D/.test(line) && next.startsWith("--- "))) {
      const [from, to] = [nameIn(line.slice(4)), nameIn(next.slice(4))];
      for (const path of new Set([from, to])) {
        if (path !== "/dev/null") targets.push({ path, hasPrefix: true, isRemoved: to === "/dev/null" });
      }
    } else if (/^(rename from|rename to|copy to) /.test(line)) {
      const path = nameIn(line.replace(/^\w+ \w+ /, ""));
      targets.push({ path, hasPrefix: false, isRemoved: line.startsWith("rename from") });
    } else if (line.startsWith("diff --git ") && line.includes(" b/")) {
      // The only name that a change of mode, or a binary change, has.
      const path = line.slice(line.lastIndexOf(" b/") + 1);
      targets.push({ path, hasPrefix: true, isRemoved: next.startsWith("deleted file") });
    }
  }
  return targets;
}

function nameIn(header: string): string {
  const name = (header.split("\t")[0] ?? "").trim();
  if (!name.startsWith('"')) return name;
  // git quotes a name that is not ASCII, with its bytes in octal.
  const bytes = Buffer.from(name.slice(1, -1))
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : code,
    );
  return Buffer.from(bytes, "latin1").toString();
}
