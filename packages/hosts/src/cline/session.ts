import { setImmediate } from "node:timers/promises";
import type { Handler, Reply } from "@cuecard/core";
import type { Connection } from "../adapter.ts";
import { contained } from "../shared/contained.ts";
import type { HostEvent } from "../shared/event-readers.ts";
import { describeAgent } from "./messages.ts";

/** One of Cline's sessions, with its subagents. Cline loads the plugin anew for each. */
export class Session {
  readonly id: string;
  readonly cwd: string;
  readonly connection: Connection;
  /** The reason that the main agent is being sent back with. */
  objection: string | undefined;
  /** Whether the main agent is working on such a reason. */
  isSentBack = false;
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(id: string, cwd: string, connection: Connection) {
    this.id = id;
    this.cwd = cwd;
    this.connection = connection;
  }

  /** Runs `work` after the agent's earlier work, which a hook may have stopped waiting for. It never throws. */
  enqueue<Result>(agent: string, work: () => Promise<Result>): Promise<Result | undefined> {
    const result = (this.#queues.get(agent) ?? Promise.resolve()).then(contained(this.connection, work));
    this.#queues.set(agent, result);
    return result;
  }

  run<Memory, Result>(handler: Handler<Memory, Result>, isStart = false): Promise<Result | undefined> {
    return this.connection.run(this.id, handler, isStart);
  }

  /** Sends events of the agent in `snapshot`, up to the first that is refused. Gives the last reply. */
  send(snapshot: unknown, events: HostEvent[]): Promise<Reply | undefined> {
    const { agent, ...facts } = describeAgent(snapshot);
    const handler: Handler<never, Reply | undefined> = async ({ send }) => {
      let reply: Reply | undefined;
      for (const event of events) {
        reply = await send({ agent, event: { cwd: this.cwd, ...facts, ...event } });
        if (reply.decision === "deny") break;
        // Lets a hook's timer fire during a long list of commands.
        await setImmediate();
      }
      return reply;
    };
    return this.enqueue(agent, () => this.run(handler));
  }
}
