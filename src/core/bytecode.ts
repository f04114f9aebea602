import { Script, type ScriptOptions } from "node:vm";

// An event of `process`, because the launcher is built alone and has its own copy of this file.
const WARM = "pulseclaw:warm";

let unsaved: (() => void)[] | undefined = [];

process.once(WARM, () => {
  for (const save of unsaved ?? []) save();
  unsaved = undefined;
});

/**
 * Compiles a script, or takes up the `cachedData` of an earlier run. V8 refuses what another version compiled, and of
 * the source it checks only the length. New bytecode is handed to `save` when the process is warm, since V8 compiles
 * most functions only as they are called.
 */
export function compileScript(source: string, options: ScriptOptions, save: (bytecode: Buffer) => void): Script {
  const script = new Script(source, options);
  if (script.cachedDataRejected !== false) unsaved?.push(() => save(script.createCachedData()));
  return script;
}

/** Says that this process has by now run the code that it usually needs. */
export function saveBytecode(): void {
  (process as NodeJS.EventEmitter).emit(WARM);
}
