import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import { waitAtMost } from "../core/deadline.ts";
import { endProcessTree, startProgram } from "../core/run-program.ts";
import type { ServerSpec } from "./settings.ts";

const KEPT_ERROR_CHARS = 2000;
const POLITE_EXIT_MS = 300;

/** Its input closes however this process ends, even by SIGKILL, and it then kills the server's process group. */
const WATCHER = 'read _; kill -s KILL -- "-$1"';

/** The SDK's stdio transport ends only the process that it started, which orphans a server behind `npx` or a script. */
export class ProcessTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The end of what the server wrote to its error stream. */
  lastWords = "";

  readonly #command: string;
  readonly #spec: ServerSpec;
  #started?: Promise<{ server: ChildProcessWithoutNullStreams; watcher?: ChildProcessWithoutNullStreams }>;
  #closed?: Promise<void>;

  constructor(command: string, spec: ServerSpec) {
    this.#command = command;
    this.#spec = spec;
  }

  async start(): Promise<void> {
    this.#started = this.#spawn();
    await this.#started;
  }

  async send(message: JSONRPCMessage): Promise<void> {
    (await this.#started)?.server.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.#closed ??= this.#end();
    return this.#closed;
  }

  async #spawn(): Promise<{ server: ChildProcessWithoutNullStreams; watcher?: ChildProcessWithoutNullStreams }> {
    const { args, cwd, env } = this.#spec;
    const server = await startProgram(this.#command, args, { cwd, env: { ...getDefaultEnvironment(), ...env } });
    const buffer = new ReadBuffer();
    server.stdout.on("data", (chunk: Buffer) => this.#receive(buffer, chunk));
    server.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.lastWords = (this.lastWords + text).slice(-KEPT_ERROR_CHARS);
    });
    server.once("exit", () => void this.close());
    if (process.platform === "win32") return { server };
    return { server, watcher: await startProgram("/bin/sh", ["-c", WATCHER, "mcp-watcher", String(server.pid)]) };
  }

  #receive(buffer: ReadBuffer, chunk: Buffer): void {
    try {
      buffer.append(chunk);
    } catch (error) {
      this.onerror?.(error as Error);
      void this.close();
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch (error) {
        this.onerror?.(error as Error);
      }
    }
  }

  async #end(): Promise<void> {
    const { server, watcher } = (await this.#started?.catch(() => undefined)) ?? {};
    if (server) {
      server.stdin.end();
      if (!server.stdout.closed) await waitAtMost(new Promise((done) => server.once("close", done)), POLITE_EXIT_MS);
      await endProcessTree(server);
    }
    if (watcher) await endProcessTree(watcher);
    this.onclose?.();
  }
}
