/** A notice of a pull. It may come from the model process, whose stderr is the user's. */
export const say = (line: string): boolean => process.stderr.write(`sayso: ${line}\n`);
