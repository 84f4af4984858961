import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { SYSTEM_PATH } from "./network.ts";

/** A whole environment that has nothing of the caller's, so no account or setting of theirs can be reached. */
export function scratchEnvironment(home: string): Record<string, string> {
  const temporary = join(home, "tmp");
  mkdirSync(temporary, { recursive: true });
  return {
    HOME: home,
    TMPDIR: temporary,
    PATH: `${dirname(process.execPath)}:${SYSTEM_PATH}`,
    LANG: "C.UTF-8",
    DO_NOT_TRACK: "1",
    GIT_CONFIG_NOSYSTEM: "1",
  };
}

/** Where there is no namespace: sends what a host would fetch from outside to `url`, which refuses it. */
export function proxyEnvironment(url: string): Record<string, string> {
  return { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: "127.0.0.1,localhost" };
}
