import { DISPATCH_COMMAND, dispatch } from "@cuecard/files";
import { findInvoker } from "@cuecard/runtime";
import { type CliCommand, requireProject } from "../cli-command.ts";

/** Serves `dispatch` where no plugin that is on has a command of that name. */
const command: CliCommand = {
  ...DISPATCH_COMMAND,
  category: "Steer",
  async run(input, invocation) {
    const project = await requireProject(invocation);
    const { root, hosts } = project;
    const { cwd, env, output, isInteractive } = invocation;
    const invokedBy = isInteractive ? undefined : findInvoker(project, DISPATCH_COMMAND.path, input);
    return dispatch(input, { root, hosts, cwd, env, json: output.json, ...(invokedBy && { invokedBy }) });
  },
};

export default command;
