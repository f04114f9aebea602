import type { ChildProcessWithoutNullStreams } from "node:child_process";
import {
  INTERNAL_ERROR,
  type JSONRPCMessage,
  ReadBuffer,
  type RequestId,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import { waitAtMost } from "../core/deadline.ts";
import { endProcessTree, startProgram } from "../core/run-program.ts";
import type { ServerSpec } from "./settings.ts";

const KEPT_ERROR_CHARS = 2000;
const LARGEST_MESSAGE_MIB = 10;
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
  readonly #unanswered = new Set<RequestId>();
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
    if ("method" in message && "id" in message) this.#unanswered.add(message.id);
    (await this.#started)?.server.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.#closed ??= this.#end();
    return this.#closed;
  }

  async #spawn(): Promise<{ server: ChildProcessWithoutNullStreams; watcher?: ChildProcessWithoutNullStreams }> {
    const { args, cwd, env } = this.#spec;
    const server = await startProgram(this.#command, args, { cwd, env: { ...getDefaultEnvironment(), ...env } });
    const buffer = new ReadBuffer({ maxBufferSize: LARGEST_MESSAGE_MIB * 1024 * 1024 });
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
    } catch {
      // Left to the closing, these requests would fail without a reason.
      const error = { code: INTERNAL_ERROR, message: `it sent a message of more than ${LARGEST_MESSAGE_MIB} MiB` };
      for (const id of this.#unanswered) this.onmessage?.({ jsonrpc: "2.0", id, error });
      this.#unanswered.clear();
      void this.close();
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        if (!("method" in message) && message.id !== undefined) this.#unanswered.delete(message.id);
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
