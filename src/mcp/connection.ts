import type { Client, Tool as McpTool } from "@modelcontextprotocol/client";
import { backoffMs } from "../core/backoff.ts";
import { waitAtMost } from "../core/deadline.ts";
import { Problem } from "../core/errors.ts";
import type { Logger } from "../core/log.ts";
import type { Fields } from "../core/values.ts";
import { matchesWildcard } from "../core/wildcard.ts";
import type { Tool, ToolResult } from "../tools/tool.ts";
import { findObstacle } from "./check.ts";
import type { ServerSpec } from "./settings.ts";
import { toolNameFor, toToolResult } from "./translate.ts";

/** A turn waits this long for a server's tools, and then goes on without them. */
const LIST_WAIT_MS = 10_000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 5 * 60_000;

const sdk = (): Promise<typeof import("./connect.ts")> => import("./connect.ts");

const matchesAny = (patterns: string[], name: string): boolean => patterns.some((one) => matchesWildcard(one, name));

export interface Reporter {
  log: Logger;
  warn(text: string): void;
}

/** One MCP server, shared by all sessions. It starts when its tools are first wanted, and again after it has died. */
export class McpConnection {
  readonly #name: string;
  readonly #spec: ServerSpec;
  readonly #reporter: Reporter;
  readonly #closing = new AbortController();
  #client?: Promise<Client>;
  #live?: Client;
  #tools: Tool[] = [];
  /** The wait for a listing that is under way. */
  #listing?: Promise<void>;
  #failure?: { problem: Problem; retryAt: number; count: number };

  constructor(name: string, spec: ServerSpec, reporter: Reporter) {
    this.#name = name;
    this.#spec = spec;
    this.#reporter = reporter;
  }

  /** The tools as last listed. A server that has failed is tried again in the background, ever more rarely. */
  async tools(): Promise<Tool[]> {
    if (!this.#client && this.#tools.length === 0) {
      const attempt = this.#connected().catch(() => {});
      if (!this.#failure) this.#listing = waitAtMost(attempt, LIST_WAIT_MS);
    }
    await this.#listing;
    return this.#tools;
  }

  /** Connects, however long that takes, and rejects with the reason if it cannot. */
  async probe(): Promise<Tool[]> {
    await this.#connected();
    return this.#tools;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await (await this.#client?.catch(() => undefined))?.close();
  }

  #connected(): Promise<Client> {
    if (this.#closing.signal.aborted) return Promise.reject(new Problem("CANCELLED", `${this.#title} was shut down.`));
    if (this.#failure && Date.now() < this.#failure.retryAt) return Promise.reject(this.#failure.problem);
    this.#client ??= this.#connect().catch((problem: Problem) => {
      const count = this.#failure?.count ?? 0;
      const retryAt = Date.now() + backoffMs(count, FIRST_RETRY_MS, LONGEST_RETRY_MS);
      this.#failure = { problem, retryAt, count: count + 1 };
      this.#client = undefined;
      if (!this.#closing.signal.aborted) this.#reporter.warn(problem.message);
      throw problem;
    });
    return this.#client;
  }

  async #connect(): Promise<Client> {
    const obstacle = findObstacle(this.#spec);
    if (obstacle) throw new Problem("NOT_CONFIGURED", `${this.#title} ${obstacle}`);
    const { connect, explainFailure } = await sdk();
    let client: Client | undefined;
    try {
      client = await connect(this.#spec, {
        signal: this.#closing.signal,
        onToolsChanged: () => this.#listAgain(),
        onClose: (closed, lastWords) => this.#forget(closed, lastWords),
      });
      this.#live = client;
      await this.#list(client);
      this.#failure = undefined;
      return client;
    } catch (cause) {
      this.#live = undefined;
      await client?.close();
      throw new Problem("UNREACHABLE", `${this.#title} could not be used: ${explainFailure(cause)}`, { cause });
    }
  }

  #forget(client: Client, lastWords?: string): void {
    const wasLive = this.#live === client;
    if (wasLive) [this.#live, this.#client] = [undefined, undefined];
    if (this.#closing.signal.aborted || !(wasLive || lastWords)) return;
    const said = lastWords?.trim() ? ` It last said: ${lastWords.trim()}` : "";
    this.#reporter.log.warn(`${this.#title} has gone, and starts again when it is next used.${said}`);
  }

  #listAgain(): void {
    const listed = Promise.resolve(this.#listing)
      .then(async () => this.#client && this.#list(await this.#client))
      .catch(async (error: unknown) => {
        const reason = (await sdk()).explainFailure(error);
        if (this.#live && !this.#closing.signal.aborted)
          this.#reporter.log.warn(`${this.#title} changed its tools, and did not list them: ${reason}`);
      });
    this.#listing = waitAtMost(listed, LIST_WAIT_MS);
  }

  async #list(client: Client): Promise<void> {
    const { include, exclude } = this.#spec.toolFilter;
    const options = {
      timeout: this.#spec.requestTimeoutMs,
      signal: this.#closing.signal,
      cacheMode: "refresh",
    } as const;
    const { tools } = client.getServerCapabilities()?.tools
      ? await client.listTools(undefined, options)
      : { tools: [] };
    const taken = new Set<string>();
    // In a fixed order, so that names and the provider's prompt cache do not depend on the server's.
    this.#tools = tools
      .filter(({ name }) => (!include || matchesAny(include, name)) && !matchesAny(exclude, name))
      // These run only as background tasks, which this client does not start.
      .filter(({ execution }) => execution?.taskSupport !== "required")
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .map((tool) => {
        const name = toolNameFor(this.#name, tool.name, taken);
        taken.add(name);
        return this.#toTool(name, tool);
      });
  }

  #toTool(name: string, tool: McpTool): Tool {
    return {
      name,
      description: tool.description ?? tool.title ?? tool.name,
      parameters: tool.inputSchema,
      groups: ["mcp"],
      timeoutMs: this.#spec.connectionTimeoutMs + this.#spec.requestTimeoutMs,
      run: (params, { signal }) => this.#call(tool.name, params, signal, true),
    };
  }

  /** A call that may have reached the server is never repeated. */
  async #call(name: string, params: Fields, signal: AbortSignal, mayRetry: boolean): Promise<ToolResult> {
    const client = await this.#connected();
    try {
      const options = { signal, timeout: this.#spec.requestTimeoutMs };
      return toToolResult(await client.callTool({ name, arguments: params }, options));
    } catch (cause) {
      const { isSessionLost, explainFailure } = await sdk();
      if (mayRetry && isSessionLost(client, cause)) {
        await client.close();
        return this.#call(name, params, signal, false);
      }
      throw new Problem("UPSTREAM_FAILED", `${this.#title} failed in "${name}": ${explainFailure(cause)}`, { cause });
    }
  }

  get #title(): string {
    return `The MCP server "${this.#name}"`;
  }
}
