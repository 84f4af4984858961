import { existsSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import type { Host } from "@cuecard/core";

/** The file that registers SpexCode's own hooks with this host, if any. Each of them runs its `dispatch.sh`. */
export function spexcodeHookFile(root: string, host: Host): string | undefined {
  // Where a host loads a folder of scripts, SpexCode's lies beside ours.
  const scripts = host.hookFiles.filter((file) => /\.[jt]s$/.test(file));
  const files = [...host.hookFiles, ...scripts.map((file) => `${posix.dirname(file)}/spexcode.ts`)];
  return files.find((file) => {
    try {
      const text = existsSync(`${root}/${file}`) ? readFileSync(`${root}/${file}`, "utf8") : "";
      return text.includes("dispatch.sh") && /spex/i.test(text);
    } catch {
      return false;
    }
  });
}
