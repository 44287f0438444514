/** Work in the background that is done again when asked, but never twice at once. */
export class Job {
  #isDue = false;
  #running: Promise<void> | undefined;

  constructor(
    private readonly work: () => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {}

  get isBusy(): boolean {
    return this.#running !== undefined;
  }

  ask(): void {
    this.#isDue = true;
    this.#running ??= this.#run();
  }

  /** Resolves once nothing is due. */
  async done(): Promise<void> {
    await this.#running;
  }

  async #run(): Promise<void> {
    // So that `#running` is set before the work can ask for more.
    await undefined;
    while (this.#isDue) {
      this.#isDue = false;
      await this.work().catch(this.onError);
    }
    this.#running = undefined;
  }
}
