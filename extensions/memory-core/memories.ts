import { createHash } from "node:crypto";
import path from "node:path";
import type { OpenClawPluginApi } from "openclaw/plugin-sdk/plugin-entry";
import { Memory } from "./memory.ts";
import { readNote } from "./notes.ts";

const USUAL_LINES = 200;
const IDLE_MS = 30 * 60_000;

export type Surroundings = Pick<OpenClawPluginApi, "runtime" | "logger">;

/** The memory of each folder of notes. One is opened when it is searched, and closed once nobody has for a while. */
export class Memories {
  readonly #api: Surroundings;
  readonly #open = new Map<string, { memory: Memory; idle: NodeJS.Timeout }>();

  constructor(api: Surroundings) {
    this.#api = api;
  }

  ofAgent(agentId?: string): Memory {
    return this.at(this.#api.runtime.agent.resolveAgentWorkspaceDir(undefined, agentId));
  }

  at(workspace: string): Memory {
    const open = this.#open.get(workspace);
    open?.idle.refresh();
    if (open) return open.memory;
    const { runtime, logger } = this.#api;
    const name = createHash("sha256").update(workspace).digest("hex").slice(0, 16);
    const indexFile = path.join(runtime.state.resolveStateDir(), "memory", `${name}.sqlite`);
    const memory = new Memory({ workspace, indexFile, embeddings: runtime.embeddings, warn: logger.warn });
    this.#open.set(workspace, { memory, idle: setTimeout(() => this.#close(workspace), IDLE_MS).unref() });
    return memory;
  }

  async read(workspace: string, note: string, { from = 1, lines = USUAL_LINES } = {}): Promise<object> {
    try {
      const all = await readNote(workspace, note);
      const next = from + lines;
      return {
        path: note,
        text: all.slice(from - 1, next - 1).join("\n"),
        nextFrom: next <= all.length ? next : undefined,
      };
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      return { path: note, error: code === "ENOENT" ? "There is no such note." : message };
    }
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#open.keys()].map((workspace) => this.#close(workspace)));
  }

  async #close(workspace: string): Promise<void> {
    const open = this.#open.get(workspace);
    this.#open.delete(workspace);
    clearTimeout(open?.idle);
    await open?.memory.close();
  }
}
