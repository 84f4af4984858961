/** Ends the process once its output is written, although a plugin may have left a timer running. */
export function exitOnceWritten(exitCode: number): void {
  process.exitCode = exitCode;
  if (process.stdout.writableLength + process.stderr.writableLength === 0) process.exit();
  setTimeout(exitOnceWritten, 20, exitCode).unref();
}
