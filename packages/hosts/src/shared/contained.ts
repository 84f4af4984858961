import type { Connection } from "../adapter.ts";

/** A handler that logs what it throws: in a host, an exception blocks a tool or loses its result. */
export function contained<Arguments extends unknown[], Result>(
  connection: Connection,
  handler: (...args: Arguments) => Promise<Result>,
): (...args: Arguments) => Promise<Result | undefined> {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch (error) {
      connection.logError(error);
      return undefined;
    }
  };
}
