import type { HostDefinition } from "../definition.ts";
import { fromFileUrl } from "../shared/file-url.ts";

/** pi makes odd spaces plain, drops a leading `@`, and reads a `file://` URL. Its hooks see the path from before. */
function resolvePath(path: string): string[] {
  const plain = path.replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, " ").replace(/^@/, "");
  return [fromFileUrl(plain)];
}

export const tools: HostDefinition["tools"] = {
  read: { reads: ["path"], resolvePath },
  write: { writes: ["path"], resolvePath },
  edit: { writes: ["path"], resolvePath },
  bash: { command: "command" },
  powershell: { command: "command", dialect: "powershell" },
  grep: { searches: "path" },
  find: { searches: "path" },
  ls: { searches: "path" },
};
