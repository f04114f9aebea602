import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { CLI, Home, toolSource, writeFiles } from "../test/support/home.ts";
import { startModel } from "../test/support/mock-model.ts";
import { medianMs, report, reportCpuEach, timed, usageOf } from "./measure.ts";

const RESULT_SIZES = [
  ["10 bytes", 10, 1000],
  ["100 kB", 1e5, 200],
  ["1 MB", 1e6, 20],
] as const;

/** It does as little as the protocol allows, so that the figures are mostly the gateway's. */
const SERVER = `
  const inputSchema = { type: "object", properties: { bytes: { type: "integer" } }, required: ["bytes"] };
  const tools = Array.from({ length: process.argv[2] }, (_, at) => ({ name: "fill" + at, description: "Fills.", inputSchema }));
  const methods = {
    initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "bench", version: "1" } }),
    "tools/list": () => ({ tools }),
    "tools/call": (call) => ({ content: [{ type: "text", text: "x".repeat(call.arguments.bytes) }] }),
  };
  require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, method, params } = JSON.parse(line);
    if (id !== undefined) process.stdout.write(JSON.stringify({ jsonrpc: "2.0", id, result: methods[method](params) }) + "\\n");
  });`;

export default async function (): Promise<void> {
  for (const tools of [20, 200]) await using(tools);
  for (const tools of [20, 200]) await serving(tools);
}

/** A server's tools, called through the gateway. CPU and memory include the server's. */
async function using(tools: number): Promise<void> {
  const model = await startModel({ record: false });
  const home = await Home.create(model.config);
  const script = path.join(writeFiles(home.root, { "server.cjs": SERVER }), "server.cjs");
  home.configure({ mcp: { servers: { bench: { command: process.execPath, args: [script, String(tools)] } } } });
  try {
    await home.start();
    const [{ pid }, name] = [home.child, `using ${tools} tools`];
    const call = (bytes: number): Promise<string> => home.toolText(`bench__fill${tools - 1}`, { bytes });
    report(`${name}: first call, which starts the server`, await timed(() => call(1)), "ms");
    report(`${name}: memory`, usageOf(pid).memoryMiB, "MiB");
    await reportCpuEach(pid, `${name}: turn with a call`, 100, () => home.say('use bench__fill0 {"bytes":10}'));
    for (const [size, bytes, total] of RESULT_SIZES)
      await reportCpuEach(pid, `${name}: result of ${size}`, total, () => call(bytes));
  } finally {
    await home.dispose();
    model.close();
  }
}

/** A plugin's tools, called by the official client through `mcp serve` and a running gateway. */
async function serving(tools: number): Promise<void> {
  const home = await Home.create();
  const sources = Array.from({ length: tools }, (_, at) => toolSource(`fill${at}`, 'return "x".repeat(params.bytes);'));
  home.plugin("bench", { register: sources.join("\n") });
  const client = new Client({ name: "bench", version: "1" });
  const transport = new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp", "serve"], env: home.env });
  try {
    await home.start();
    const name = `serving ${tools} tools`;
    const list = (): Promise<unknown> => client.listTools();
    report(`${name}: from the start to their list`, await timed(() => client.connect(transport).then(list)), "ms");
    report(`${name}: memory of mcp serve`, usageOf(transport.pid as number).memoryMiB, "MiB");
    for (const [size, bytes, total] of RESULT_SIZES) {
      const ms = await medianMs(total, async () => {
        const result = await client.callTool({ name: `fill${tools - 1}`, arguments: { bytes } });
        if (result.isError) throw new Error(JSON.stringify(result.content));
      });
      report(`${name}: result of ${size}`, ms, "ms");
    }
  } finally {
    await client.close();
    await home.dispose();
  }
}
