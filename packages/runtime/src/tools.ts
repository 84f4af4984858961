import { type Argument, type CommandInput, isRecord } from "@cuecard/core";
import type { BoundCommand } from "@cuecard/engine";
import { bindCommands, formatDiagnostic, type Project } from "@cuecard/engine/internal";
import type { Tool } from "@cuecard/hosts";

/** The commands of a project's plugins that agents may call, as tools. */
export async function listTools(project: Project): Promise<Tool[]> {
  const config = await project.loadConfig();
  const commands = await bindCommands(project, config);
  const builtIns = config.plugins.filter(({ kind }) => kind === "given").map(({ name }) => name);
  const tools = commands
    .filter(({ access, passthrough }) => access === "tool" && !passthrough)
    .map((command) => ({ ...toTool(command), ...(builtIns.includes(command.plugin) && describeHints(command)) }));
  return tools.filter((tool, index) => tools.findIndex(({ name }) => name === tool.name) === index);
}

/** The built-in commands that end in these words discard something that was stored. */
const DISCARDING_WORDS = ["remove", "clear", "edit"];

/**
 * Built-in commands use no network. Codex asks before each call of a tool that does not say so, and refuses the call
 * where it cannot ask: https://github.com/openai/codex/pull/15519
 */
function describeHints({ path, effect }: BoundCommand): Pick<Tool, "annotations"> {
  const destructiveHint = effect !== "none" || DISCARDING_WORDS.includes(path.at(-1) ?? "");
  return { annotations: { destructiveHint, openWorldHint: false } };
}

function toTool(command: BoundCommand): Tool {
  const declared = command.arguments ?? [];
  return {
    name: command.toolName ?? command.path.join("_"),
    description: command.description,
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(declared.map((argument) => [argument.name, toJsonSchema(argument)])),
      required: declared.filter(({ required }) => required).map(({ name }) => name),
    },
    async call(input) {
      const given = (isRecord(input) ? input : {}) as CommandInput;
      const { text, data, document, status, exitCode } = await command.run(given, { caller: "tool" });
      const isError = exitCode !== 0;
      const body = text ?? (isError ? "" : JSON.stringify(document ?? data ?? {}));
      return { text: [body, ...status.map(formatDiagnostic)].filter(Boolean).join("\n"), isError };
    },
  };
}

function toJsonSchema({ type = "string", description, many, choices }: Argument): object {
  const one = type === "number" ? { type: "integer", minimum: 1 } : { type, ...(choices && { enum: choices }) };
  return many ? { type: "array", items: one, description } : { ...one, description };
}
