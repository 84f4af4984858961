import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { type CommandInput, type CommandResult, DiagnosticError } from "@cuecard/core";
import { findMisnamedConfig, userConfigFile } from "@cuecard/runtime";
import { readUserConfig } from "@cuecard/runtime/config-files";
import { asGlobal, type Invocation } from "../cli-command.ts";
import { confirmHosts, describeNoHost } from "./confirm-hosts.ts";
import {
  abbreviateHome,
  detectUserHosts,
  installGlobally,
  listGlobalSteps,
  listUserHosts,
  pickUserHosts,
  renderGlobalFiles,
} from "./global.ts";
import { loadHosts } from "./hosts.ts";
import { starterUserConfig } from "./starter-config.ts";

/** `cuecard init --global`. It neither changes nor trusts the repository that it is run in. */
export async function initGlobal(input: CommandInput, invocation: Invocation): Promise<CommandResult> {
  const { env } = invocation;
  const clash = ["private", "runtime"].find((name) => input[name]);
  if (clash) {
    const message = `--${clash} sets up one clone, so it cannot go with --global.`;
    throw new DiagnosticError({ code: "usage", message, fix: "Leave out one of the two." });
  }
  refuseMisnamedConfig(userConfigFile(env));
  const known = await loadHosts(asGlobal(invocation));
  const all = listUserHosts(known, env);
  const ids = await confirmHosts("Which agents do you use?", all, detectUserHosts(all, env), input, invocation);
  const hosts = pickUserHosts(known, ids, env);

  const trusted = hosts.filter(({ user }) => user.isTrusted?.());
  const isDryRun = input.dryRun === true;
  const files = await installGlobally(invocation, {
    known,
    hosts,
    mcp: input.mcp === true,
    starter: starterUserConfig(),
    isDryRun,
  });
  const lines = [renderGlobalFiles(files, isDryRun, invocation)];
  if (!isDryRun && hosts.length > 0) {
    lines.push(
      "",
      `Installed for ${hosts.map(({ title }) => title).join(", ")}.`,
      `Every git repository now has your config: ${abbreviateHome(userConfigFile(env), env)}`,
      "In one of them, see what an agent is told with: cuecard preview",
    );
  }
  const noHost = hosts.length === 0 ? [describeNoHost("in your home directory", "init --global", all)] : [];
  const steps = hosts.flatMap((host) => listGlobalSteps(host, trusted.includes(host)));
  const status = [...noHost, ...readUserConfig(env).problems, ...steps];
  return { data: { hosts: hosts.map(({ id }) => id), files }, text: lines.join("\n"), status, exitCode: 0 };
}

/** A starter config beside a cuecard.yml would hide that the user's own is not read. */
function refuseMisnamedConfig(path: string): void {
  const misnamed = existsSync(path) ? undefined : findMisnamedConfig(dirname(path));
  if (!misnamed || dirname(misnamed) !== dirname(path)) return;
  const message = `cuecard does not read ${misnamed}.`;
  throw new DiagnosticError({ code: "config_missing", message, fix: `Rename it to ${path}.` });
}
