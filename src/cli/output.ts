// A command's own output goes through here. It keeps the real stdout, which plugins may be kept away from.
const writeOut = process.stdout.write.bind(process.stdout);

export function write(text: string): void {
  writeOut(text);
}

export function print(...lines: string[]): void {
  if (lines.length > 0) writeOut(`${lines.join("\n")}\n`);
}

/** Prints `value` as JSON if that was asked for, and otherwise the lines that `describe` makes of it. */
export function show<Value>(value: Value, { json }: { json?: boolean }, describe: (value: Value) => string[]): void {
  print(...(json ? [JSON.stringify(value ?? null, null, 2)] : describe(value)));
}

/** Sends whatever else is written to stdout to stderr, so that what plugins print cannot spoil the output. */
export function reserveStdout(): () => void {
  process.stdout.write = process.stderr.write.bind(process.stderr) as typeof process.stdout.write;
  return () => {
    process.stdout.write = writeOut;
  };
}

export function flushOutput(): Promise<unknown> {
  return Promise.all([
    new Promise((done) => writeOut("", done)),
    new Promise((done) => process.stderr.write("", done)),
  ]);
}

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`;
