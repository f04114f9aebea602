import type { Readable, Writable } from "node:stream";
import { ProtocolError, ProtocolErrorCode, Server, type Tool } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Undo } from "../core/scope.ts";
import { type Fields, isRecord } from "../core/values.ts";
import { VERSION } from "../host/versions.ts";
import type { ToolResult } from "../tools/tool.ts";
import type { ToolListing } from "./offered.ts";

/** Where the tools are: in the running gateway, or in this process. */
export interface ToolBackend {
  list(): Promise<ToolListing[]>;
  call(name: string, args: Fields, signal: AbortSignal): Promise<ToolResult | null>;
  onChange(listener: () => void): Undo;
}

function createServer(backend: ToolBackend): Server {
  const server = new Server(
    { name: "pulseclaw", version: VERSION },
    { capabilities: { tools: { listChanged: true } } },
  );
  server.setRequestHandler("tools/list", async () => ({
    tools: (await backend.list()).map(({ name, description, parameters }) => {
      return { name, description, inputSchema: { ...parameters, type: "object" } as Tool["inputSchema"] };
    }),
  }));
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: args = {} } }, { mcpReq }) => {
    const result = await backend.call(name, args, mcpReq.signal);
    if (!result)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool "${name}", or policy hides it.`);
    const { content, details, isError } = result;
    return { content, isError, structuredContent: isRecord(details) ? details : undefined };
  });
  server.onclose = backend.onChange(() => void server.sendToolListChanged().catch(() => {}));
  return server;
}

/** Serves MCP over two streams, until the client closes its end. */
export async function serveTools(backend: ToolBackend, input: Readable, output: Writable): Promise<void> {
  const handle = serveStdio(() => createServer(backend), { transport: new StdioServerTransport(input, output) });
  await new Promise((resolve) => input.once("end", resolve).once("close", resolve));
  await handle.close();
}
