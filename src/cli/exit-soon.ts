/** For a server that has stopped: last writes get a moment, but a download that nobody awaits does not hold it. */
export function exitSoon(): void {
  setTimeout(() => process.exit(), 500).unref();
}
