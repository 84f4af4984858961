import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo, Server } from "node:net";
import { text as readText } from "node:stream/consumers";
import { messageOf } from "@cuecard/core";
import type { Call, NativeCall } from "./calls.ts";
import type { Script } from "./script.ts";
import type { Answer, Reply, Wire } from "./wires/wire.ts";

/** How one host's model talks. */
export interface Dialect {
  wire: Wire;
  /** The prompt sizes to report: one far from a compaction, and one that brings it on. */
  tokens: { usual: number; full: number };
  translate(call: Call): NativeCall[];
}

export interface ModelServer {
  url: string;
  /** Throws what went wrong while answering, such as an assertion in a step. */
  rethrow(): void;
  close(): void;
}

/** Plays `script` to whoever connects to `listener`. */
export function serveModel(listener: Server, script: Script, { wire, tokens, translate }: Dialect): ModelServer {
  const failures: unknown[] = [];
  let callCount = 0;

  async function respond(http: IncomingMessage, response: ServerResponse): Promise<void> {
    const exchange = http.method === "POST" ? wire(JSON.parse(await readText(http)), http) : undefined;
    if (!exchange) return void response.writeHead(404).end("{}");
    const move = exchange.request && (await script.answer(exchange.request));
    const answer: Answer = {
      calls: move?.calls.flatMap(translate).map((call) => ({ ...call, id: `call_${++callCount}` })) ?? [],
      text: move?.text ?? "ok",
      overflow: move?.overflow ?? false,
      tokens: move?.overflow ? tokens.full : tokens.usual,
    };
    send(response, exchange.reply(answer));
  }

  const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  const server = createServer({ keepAliveTimeout: 0 }, (http, response) => {
    respond(http, response).catch((error: unknown) => {
      if (!http.complete) return; // The host was stopped in mid-request.
      failures.push(error);
      response.writeHead(400).end(JSON.stringify({ error: { message: messageOf(error) } }));
    });
  }).listen(listener);

  return {
    url,
    rethrow() {
      if (failures.length > 0) throw failures[0];
    },
    close: () => server.close().closeAllConnections(),
  };
}

function send(response: ServerResponse, reply: Reply): void {
  if ("json" in reply) response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply.json));
  else response.writeHead(200, { "content-type": "text/event-stream" }).end(reply.events.map(frame).join(""));
}

function frame(event: object | string): string {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}
