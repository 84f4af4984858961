import { isWithin, relativePath } from "@cuecard/files";
import { type CompiledConfig, type TracedValue, traceConfig } from "@cuecard/runtime";
import { type CliCommand, requireProject } from "../cli-command.ts";
import { columns, type Paint, visible } from "../output.ts";

/** Longer lines push their source to the right, and do not widen the column. */
const VALUE_WIDTH = 48;

const command: CliCommand = {
  path: ["config"],
  category: "Look",
  description: "Show the merged config, and where each value came from.",
  examples: [["Find out which file set a value", "cuecard config"]],
  empty: { layers: [], config: {}, values: [], userGuards: [] },
  async run(_input, invocation) {
    const { root, config } = await requireProject(invocation);
    const { paint } = invocation.output;
    const trace = await traceConfig(root, invocation.env, config);
    const layers = trace.layers.map(({ path, role }) => ({
      path: isWithin(root, path) ? relativePath(root, path) : path,
      role,
    }));
    const values = trace.values.map(({ path, value, place }) => ({
      key: path.join("."),
      value,
      source: place ?? "default",
    }));
    const userGuards = listUserGuards(config, trace.values);

    const heading = columns(layers.map(({ path, role }) => ["#", role, visible(path)]));
    const notes = userGuards.map(({ plugin, options }) =>
      visible(`# The guard of ${plugin} also runs as you set it: ${JSON.stringify(options ?? {})}`),
    );
    const sections = [
      `# Layers; a later one wins:\n${heading}`,
      renderValues(trace.values, [], paint).join("\n"),
      notes.join("\n"),
    ];
    return {
      data: { layers, config: trace.merged, values, userGuards },
      text: sections.filter(Boolean).join("\n\n"),
      status: config.problems,
    };
  },
};

export default command;

/** The user's guards that run although the project has changed them or turned them off. */
function listUserGuards(
  { userGuards, plugins }: CompiledConfig,
  values: TracedValue[],
): { plugin: string; options: unknown }[] {
  const isOff = (...path: string[]): boolean =>
    values.some((each) => each.value === false && each.path.join() === path.join());
  const kept = plugins.filter(({ specifier }) => isOff("enabled") || isOff("plugins", specifier));
  return [...userGuards, ...kept].map(({ name, options }) => ({ plugin: name, options }));
}

/** The values below `parent` as YAML, each with its source in a comment. */
function renderValues(values: TracedValue[], parent: TracedValue["path"], paint: Paint): string[] {
  const depth = parent.length;
  const keys = new Set(values.flatMap(({ path }) => path[depth] ?? []));
  return [...keys].flatMap((key) => {
    const below = values.filter(({ path }) => path[depth] === key);
    const leaf = below.find(({ path }) => path.length === depth + 1);
    const inner = renderValues(below, [...parent, key], paint);
    const name = typeof key === "number" ? "-" : `${/^[\w./$-]+$/.test(key) ? key : JSON.stringify(key)}:`;
    const value = leaf && leaf.value !== null && inner.length === 0 ? ` ${JSON.stringify(leaf.value)}` : "";
    const line = visible(`${"  ".repeat(depth)}${name}${value}`);
    const source = leaf && paint("dim", `# ${visible(leaf.place ?? "default").replaceAll("\n", " ")}`);
    return [source ? `${line.padEnd(VALUE_WIDTH)}  ${source}` : line, ...inner];
  });
}
