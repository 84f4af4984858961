import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";

/** The SDK's client, connected to a server that is stopped after the test. `errors` are its protocol errors. */
export async function connect([command = "", ...args]: string[], cwd: string, env: Record<string, string>) {
  const client = new Client({ name: "test", version: "1" });
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command, args, cwd, env, stderr: "ignore" }));
  const names = async () => (await client.listTools()).tools.map(({ name }) => name);
  const call = async (name: string, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { text: content[0].text, isError };
  };
  return { client, errors, names, call };
}
