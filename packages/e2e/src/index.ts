export type { Call, ModelRequest, Step } from "./calls.ts";
export { drivers, type HostId } from "./drivers/index.ts";
export { scratchEnvironment } from "./environment.ts";
export { canIsolate } from "./network.ts";
export { openSession, type Session, type SessionOptions } from "./session.ts";
