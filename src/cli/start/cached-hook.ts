/** Without its cache, the hook is only slower. */
function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/**
 * Runs `hook.ts` from the single script that the build makes of it. Compiling is a third of a hook's own time, so
 * V8's code is kept beside the script, as Python does, where that folder can be written.
 */
export async function runHook(): Promise<void> {
  // An `import` of these would read their lazy members too, which takes several milliseconds.
  const { readFileSync, renameSync, writeFileSync } = process.getBuiltinModule("node:fs");
  const { Script } = process.getBuiltinModule("node:vm");
  const { createRequire } = process.getBuiltinModule("node:module");
  const filename = `${import.meta.dirname}/hook.script.js`;
  const source = readFileSync(filename, "utf8");
  const version = source.slice(2, source.indexOf("*/"));
  const cache = `${import.meta.dirname}/hook-${version}-${process.version}-${process.arch}.cache`;
  const cachedData = ifPossible(() => readFileSync(cache));
  const script = new Script(source, { filename, cachedData });

  function keepCode(): void {
    const draft = `${cache}.${process.pid}`;
    // Made first, so that a folder which cannot be written costs no more than this.
    writeFileSync(draft, "");
    writeFileSync(draft, script.createCachedData());
    renameSync(draft, cache);
  }

  const loaded: { exports?: typeof import("./hook.js") } = {};
  script.runInThisContext()(loaded, createRequire(filename), filename, (name: string) => import(name));
  // V8 compiles a function when it first runs, so the code is worth keeping once a stop has been judged.
  await loaded.exports?.main(cachedData ? undefined : () => ifPossible(keepCode));
}
