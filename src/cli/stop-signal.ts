const STOP_SIGNALS = ["SIGTERM", "SIGINT"] as const;

/** Resolves at the first signal. A second one finds no listener, and so ends the process at once. */
export function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
      resolve();
    };
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
  });
}
