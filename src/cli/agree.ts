/** Asks the person at the terminal. With no terminal, the answer is no. */
export async function agrees(message: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  return (await import("./prompter.ts")).terminalPrompter.confirm({ message, initialValue: false });
}
