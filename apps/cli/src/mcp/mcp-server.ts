import { Writable } from "node:stream";
import type { Tool } from "@cuecard/hosts";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from "@modelcontextprotocol/sdk/types.js";

export interface McpSource {
  version: string;
  /** Asked at every request, since the config may change while the server stays up. */
  tools(): Promise<Tool[]>;
  /** Calls `listener` whenever the tools may have changed. */
  watch(listener: () => void): void;
  /** Writes to the protocol's stream. */
  write(text: string): void;
}

/** Serves tools over stdio until stdin ends. The SDK is large, so this file is bundled apart from the CLI. */
export async function serveMcp({ version, tools, watch, write }: McpSource): Promise<void> {
  const server = new Server({ name: "cuecard", version }, { capabilities: { tools: { listChanged: true } } });
  const running = new Set<Promise<unknown>>();
  const tracked = <T>(work: Promise<T>): Promise<T> => {
    running.add(work);
    return work.finally(() => running.delete(work));
  };
  const list = async () => ({ tools: (await tools()).map(({ call: _, ...described }) => described) });
  const call = async (name: string, input: unknown) => {
    const tool = (await tools()).find((each) => each.name === name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `There is no tool ${name} in this project.`);
    const { text, isError } = await tool.call(input);
    return { content: [{ type: "text" as const, text }], isError };
  };
  server.setRequestHandler(ListToolsRequestSchema, () => tracked(list()));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => tracked(call(params.name, params.arguments)));
  server.oninitialized = () => watch(() => void server.sendToolListChanged().catch(() => undefined));

  const output = new Writable({
    write(chunk: Buffer, _encoding, done) {
      write(chunk.toString());
      done();
    },
  });
  const ended = new Promise((resolve) => process.stdin.once("end", resolve).once("close", resolve));
  await server.connect(new StdioServerTransport(process.stdin, output));
  await ended;
  // A client may close its end as soon as it has sent its last request.
  await new Promise(setImmediate);
  await Promise.allSettled(running);
}
