import { createServer } from "node:http";
import path from "node:path";
import { Readable } from "node:stream";
import { Server, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import * as v from "valibot";
import { describe, expect, it, onTestFinished } from "vitest";
import { loggerOver } from "../core/log.ts";
import { textOf } from "../core/messages.ts";
import { McpConnection } from "./connection.ts";
import { serverSchema } from "./settings.ts";

const fixture = { command: process.execPath, args: [path.resolve("test/fixtures/mcp-server.mjs")] };

function connect(spec) {
  const said = [];
  const log = loggerOver((_, parts) => said.push(parts.join(" ")));
  const connection = new McpConnection("box", v.parse(serverSchema, spec), { log, warn: log.warn });
  onTestFinished(() => connection.close());
  const names = async () => (await connection.tools()).map(({ name }) => name);
  const call = async (name, params = {}) => {
    const tool = (await connection.tools()).find((each) => each.name === `box__${name}`);
    return textOf(await tool.run(params, { signal: new AbortController().signal }));
  };
  return { names, call, said };
}

describe("a stdio server", () => {
  it("has every page of its tools listed, and listed again when they change", async () => {
    const { names, call } = connect({ ...fixture, toolFilter: { exclude: ["gua*"] } });
    expect(await names()).toEqual(["box__die", "box__grow", "box__pid", "box__read-env"]);
    await call("grow");
    expect(await call("sprout")).toBe("new");
  });

  it("starts again after it has died, without repeating the call", async () => {
    const { call } = connect(fixture);
    const first = await call("pid");
    await expect(call("die")).rejects.toThrow('The MCP server "box" failed in "die"');
    expect(await call("pid")).not.toBe(first);
  });

  it("says when an answer is too large, and then serves the next call", async () => {
    const { call } = connect(fixture);
    await expect(call("pid", { padding: 11 * 1024 * 1024 })).rejects.toThrow("more than 10 MiB");
    await expect.poll(() => call("pid"), { timeout: 10_000 }).toMatch(/^\d+$/);
  });

  it("gets its own variables and none of the gateway's secrets", async () => {
    process.env.SOME_API_KEY = "private";
    const { call } = connect({ ...fixture, env: { PORT: 3000 } });
    expect(await call("read-env", { name: "PORT" })).toBe("3000");
    expect(await call("read-env", { name: "SOME_API_KEY" })).toBe("unset");
  });

  it("is reported with its last words when it cannot start", async () => {
    const { names, said } = connect({ command: "sh", args: ["-c", "echo no licence >&2; exit 1"] });
    expect(await names()).toEqual([]);
    expect(said.join("\n")).toMatch(/no licence[\s\S]*"box" could not be used/);
  });

  it("is given up on when it never answers", async () => {
    const { names, said } = connect({ command: "sleep", args: ["60"], connectionTimeoutMs: 100 });
    expect(await names()).toEqual([]);
    expect(said.join()).toContain("could not be used");
  });
});

async function serveOverHttp() {
  const sessions = new Map();
  const newSession = async () => {
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    const server = new Server({ name: "remote", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools: [{ name: "hello", inputSchema: { type: "object" } }] }));
    server.setRequestHandler("tools/call", () => ({ content: [{ type: "text", text: "hi" }] }));
    await server.connect(transport);
    return transport;
  };
  const http = createServer(async (request, response) => {
    const { method, headers } = request;
    if (headers.authorization !== "Bearer right") return response.writeHead(401).end();
    if (method !== "POST") return response.writeHead(405).end();
    const transport = headers["mcp-session-id"] ? sessions.get(headers["mcp-session-id"]) : await newSession();
    if (!transport) return response.writeHead(404).end();
    const answer = await transport.handleRequest(new Request(url, { method, headers, body: request, duplex: "half" }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    Readable.from(answer.body ?? []).pipe(response);
  });
  await new Promise((resolve) => http.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => http.close().closeAllConnections());
  const url = `http://127.0.0.1:${http.address().port}/mcp`;
  return { url, sessions };
}

describe("an HTTP server", () => {
  it("gets a new session when it has forgotten the old one", async () => {
    const { url, sessions } = await serveOverHttp();
    const { call } = connect({ url, headers: { Authorization: "Bearer right" } });
    expect(await call("hello")).toBe("hi");
    sessions.clear();
    expect(await call("hello")).toBe("hi");
  });

  it("is reported when it wants credentials", async () => {
    const { names, said } = connect({ url: (await serveOverHttp()).url });
    expect(await names()).toEqual([]);
    expect(said.join()).toContain("it wants credentials");
  });
});
