import { type Argument, type CommandInput, isRecord } from "@cuecard/core";
import type { BoundCommand } from "@cuecard/engine";
import { bindCommands, formatDiagnostic, type Project } from "@cuecard/engine/internal";
import type { Tool } from "@cuecard/hosts";

/** The commands of a project's plugins that agents may call, as tools. */
export async function listTools(project: Project): Promise<Tool[]> {
  const commands = await bindCommands(project, await project.loadConfig());
  const tools = commands.filter(({ access, passthrough }) => access === "tool" && !passthrough).map(toTool);
  return tools.filter((tool, index) => tools.findIndex(({ name }) => name === tool.name) === index);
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
