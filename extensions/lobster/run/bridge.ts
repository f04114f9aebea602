import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { isProblem, lazy, messageOf, Problem, parseInput, randomId } from "openclaw/plugin-sdk/plugin-kit";
import * as v from "valibot";
import { requireJson } from "../language/json.ts";
import { parseStage } from "../stages/pipeline.ts";
import { flowOf } from "../stages/programs.ts";
import { callTool } from "../stages/tools.ts";
import type { Context } from "./context.ts";
import { shimFolder } from "./shims.ts";
import { runStage } from "./stages.ts";

const MOST_BODY_BYTES = 16 * 1024 * 1024;

const toolRequest = v.object({
  tool: v.string(),
  action: v.optional(v.string()),
  args: v.optional(v.record(v.string(), v.unknown()), {}),
  dryRun: v.optional(v.literal(false)),
});
const shimRequest = v.object({ words: v.array(v.string()), input: v.string() });

/**
 * Lets a run's programs call tools: a loopback server that lives as long as the run. Each program gets a token of its
 * own, which dies with it, so no step ever holds the gateway's token or acts as the operator.
 */
export class Bridge {
  readonly #contexts = new Map<string, Context>();
  #server?: Server;

  readonly #url = lazy(async (): Promise<string> => {
    const server = createServer(async (request, response) => {
      const { status, body } = await this.#answer(request);
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    });
    this.#server = server;
    await once(server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  });

  /** Runs `program` with the environment through which it reaches the bridge. */
  async lend<T>(context: Context, program: (env: NodeJS.ProcessEnv) => Promise<T>): Promise<T> {
    const [token, ended] = [randomId(), new AbortController()];
    const PATH = [shimFolder(), context.env.PATH].filter(Boolean).join(path.delimiter);
    const reach = { OPENCLAW_URL: await this.#url(), OPENCLAW_TOKEN: token, LOBSTER_NODE: process.execPath, PATH };
    // What a program sends is data, even where it looks like a reference.
    this.#contexts.set(`Bearer ${token}`, {
      ...context,
      values: { args: {}, results: new Map() },
      signal: ended.signal,
    });
    try {
      return await program({ ...context.env, ...reach });
    } finally {
      this.#contexts.delete(`Bearer ${token}`);
      ended.abort();
    }
  }

  close(): void {
    this.#server?.close().closeAllConnections();
  }

  async #answer(request: IncomingMessage): Promise<{ status: number; body: unknown }> {
    const refuse = (status: number, message: string) => ({ status, body: { ok: false, error: { message } } });
    const context = this.#contexts.get(request.headers.authorization ?? "");
    if (!context) return refuse(401, "Send the step's OPENCLAW_TOKEN as a bearer token.");
    try {
      return { status: 200, body: { ok: true, result: await serve(request, context) } };
    } catch (error) {
      return refuse(isProblem(error, "NOT_FOUND") ? 404 : 400, messageOf(error));
    }
  }
}

async function serve(request: IncomingMessage, context: Context): Promise<unknown> {
  if (request.url === "/tools/invoke") {
    const { tool, action, args } = parseInput(toolRequest, await readJson(request), "The request");
    return callTool(tool, action, args, context);
  }
  if (request.url !== "/shim") throw new Problem("NOT_FOUND", "A step can reach only POST /tools/invoke.");
  const { words, input } = parseInput(shimRequest, await readJson(request), "The request");
  return (await runStage(parseStage(["openclaw.invoke", ...words]), flowOf(input), context)).items;
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  let body = "";
  for await (const chunk of request.setEncoding("utf8")) {
    body += chunk;
    if (body.length > MOST_BODY_BYTES) throw new Problem("LIMIT_EXCEEDED", "The request is larger than 16 MiB.");
  }
  return requireJson(body, "The request");
}
