import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readlinkSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HOSTS } from "@cuecard/hosts";
import { expect, test } from "vitest";
import { openSession } from "../../src/index.ts";
import { createProject } from "./project.ts";

/** The hosts whose real program can be run here. Cursor needs an account. */
const DRIVEN_HOSTS = HOSTS.filter(({ id }) => id !== "cursor");

/** Another of those hosts, to hand work on to. */
export const findNextHost = (host) => DRIVEN_HOSTS[(DRIVEN_HOSTS.indexOf(host) + 1) % DRIVEN_HOSTS.length];

/** One test for each of those hosts. */
export function scenario(title, body) {
  for (const host of DRIVEN_HOSTS) scenarioOn(host.id, title, body);
}

/**
 * `body` gets the host's capabilities, a scratch directory, `setUp(options)` for a project and
 * `start(project, options)` for the real host in it. A failure leaves the directory, with all that was recorded.
 * Where the host lacks what the scenario is about, `body` returns `cannotRun(reason)`, and the test shows as skipped.
 */
export function scenarioOn(id, title, body) {
  test(`${id}: ${title}`, async ({ skip }) => {
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), "cuecard-e2e-")));
    const sessions = [];
    const setUp = ({ hosts: ids = [id], ...options }) => createProject(scratch, ids, options);
    const start = async ({ root, home }, { host = id, ...options } = {}) => {
      sessions.push(await openSession(host, { cwd: root, home, ...options }));
      return sessions.at(-1);
    };
    let reasonToSkip: string | undefined;
    const cannotRun = (reason) => {
      reasonToSkip = reason;
    };
    try {
      await body({ host: HOSTS.find((host) => host.id === id), scratch, setUp, start, cannotRun });
    } catch (error) {
      keepRecords(join(scratch, "records"), sessions);
      throw error;
    } finally {
      await Promise.all(sessions.map((session) => session.close()));
    }
    // Before the scratch directory goes, so that it is the host's end that ends them.
    await expect.poll(() => findOwnProcesses(scratch), { timeout: 20_000 }).toEqual([]);
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    if (reasonToSkip) skip(reasonToSkip);
  });
}

/** The command lines of cuecard's processes that work on anything under `scratch`. */
export function findOwnProcesses(scratch) {
  const lines = execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" }).split("\n");
  const own = lines.filter((line) => /cuecard(-hook)?\.cjs|map update --background/.test(line));
  return own.filter((line) => line.includes(scratch) || readDirectory(Number.parseInt(line, 10)).startsWith(scratch));
}

/** The working directory of a process, or nothing if it has ended. */
function readDirectory(pid) {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return "";
  }
}

function keepRecords(directory, sessions) {
  mkdirSync(directory);
  for (const [index, { requests, output }] of sessions.entries()) {
    writeFileSync(join(directory, `${index}-requests.json`), JSON.stringify(requests, null, 2));
    writeFileSync(join(directory, `${index}-output.log`), output.join("\n"));
  }
  console.error(`The model's requests and the host's output are in ${directory}`);
}
