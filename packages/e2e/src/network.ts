import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import type { Server, Socket } from "node:net";

/** The network that one host lives in: loopback alone, wherever a namespace can be made. */
export interface Network {
  isolated: boolean;
  /** Listens on the network's loopback. */
  listener: Server;
  /** The words to put before a command so that it runs in the network. */
  enter: string[];
  connect(port: number): Promise<Socket>;
  close(): void;
}

interface Isolation {
  create: string[];
  enter(pid: number): string[];
}

/** The system's directories for programs, which a user's PATH may lack. */
export const SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin";

// Small images have perl but no `ip`. The ioctl is SIOCSIFFLAGS, with IFF_UP.
const LOOPBACK_UP = `ip link set lo up || perl -e 'socket(S,2,2,0) and ioctl(S,0x8914,$r=pack("Z16 s x22","lo",1)) or die'`;
const WITH_LOOPBACK = ["sh", "-c", `{ ${LOOPBACK_UP}; } && exec "$@"`, "sh"];

/** As root, then as anyone else. */
const ISOLATIONS: Isolation[] = [
  { create: ["unshare", "--net", ...WITH_LOOPBACK], enter: (pid) => ["nsenter", `--target=${pid}`, "--net"] },
  {
    create: ["unshare", "--map-current-user", "--keep-caps", "--net", ...WITH_LOOPBACK],
    enter: (pid) => ["nsenter", `--target=${pid}`, "--user", "--preserve-credentials", "--net"],
  },
];

// Holds the namespace open and hands out sockets made in it, which go on working in the process that gets them.
const ANCHOR = `
const net = require("node:net");
const server = net.createServer().listen(0, "127.0.0.1", () => process.send("listener", server, () => server.close()));
process.on("message", (port) => {
  const socket = net.connect(port, "127.0.0.1", () => process.send("socket", socket));
  socket.on("error", (error) => process.send(error.message));
});
process.on("disconnect", () => process.exit());
`;

const env = { PATH: SYSTEM_PATH };

function findIsolation(): Isolation | undefined {
  return ISOLATIONS.find(({ create }) => spawnSync("env", [...create, "nsenter", "--version"], { env }).status === 0);
}

export function canIsolate(): boolean {
  return findIsolation() !== undefined;
}

export async function openNetwork(): Promise<Network> {
  const isolation = findIsolation();
  const anchor = spawn("env", [...(isolation?.create ?? []), process.execPath, "-e", ANCHOR], {
    env,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  async function receive<Handle>(): Promise<Handle> {
    const [message, handle] = await once(anchor, "message", { signal: AbortSignal.timeout(60_000) });
    if (!handle) throw new Error(String(message));
    return handle as Handle;
  }
  return {
    isolated: isolation !== undefined,
    listener: await receive<Server>(),
    enter: isolation?.enter(anchor.pid ?? 0) ?? [],
    connect(port) {
      anchor.send(port);
      return receive<Socket>();
    },
    close: () => void anchor.kill(),
  };
}
