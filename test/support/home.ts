// A user's machine in small: a state folder, the built CLI, and a real gateway process. Run `npm run build` first.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { freePort } from "./server.ts";

export const CLI = path.resolve(import.meta.dirname, "../../dist/cli.cjs");
export const TOKEN = "test-token-0123456789";

const isPlain = (value) => value?.constructor === Object;

export function merged(base, ...layers) {
  const result = { ...base };
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer ?? {}))) {
    result[key] = isPlain(value) && isPlain(result[key]) ? merged(result[key], value) : value;
  }
  return result;
}

/** Writes `{ "relative/path": text, bytes or JSON }` under `folder`, and returns the folder. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  }
  return folder;
}

export class Home {
  root = realpathSync(mkdtempSync(path.join(tmpdir(), "pulseclaw-test-")));
  stateDir = path.join(this.root, "state");
  configFile = path.join(this.stateDir, "openclaw.json");
  workspace = path.join(this.stateDir, "workspace");
  env = { PATH: process.env.PATH, HOME: this.root, OPENCLAW_STATE_DIR: this.stateDir };
  /** All that the gateway has printed. */
  log = "";

  /** A home whose config has a free port, `TOKEN` and the chat endpoint, with `layers` laid over that. */
  static async create(...layers) {
    const home = new Home();
    home.port = await freePort();
    home.url = `http://127.0.0.1:${home.port}`;
    const http = { endpoints: { chatCompletions: { enabled: true } } };
    home.configure({ gateway: { port: home.port, auth: { token: TOKEN }, http } }, ...layers);
    return home;
  }

  /** Lays more over the config that this object last wrote. */
  configure(...layers) {
    this.config = merged(this.config, ...layers);
    writeFiles(this.stateDir, { "openclaw.json": JSON.stringify(this.config, null, 2) });
  }

  /** Writes a plugin where the gateway finds it. `register` is the body of `register(api)`, unless `source` is given. */
  plugin(id, { register = "", source, manifest, openclaw, files } = {}) {
    return writeFiles(path.join(this.stateDir, "extensions", id), {
      "openclaw.plugin.json": { id, ...manifest },
      "package.json": { name: id, version: "1.0.0", openclaw: { extensions: ["./index.ts"], ...openclaw } },
      "index.ts": source ?? `export default async function (api) {\n${register}\n}\n`,
      ...files,
    });
  }

  /** Runs a command to its end. */
  async cli(args, { input = "", env, cwd = this.root } = {}) {
    const child = spawn(process.execPath, [CLI, ...args], { env: { ...this.env, ...env }, cwd });
    const result = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => (result[name] += text));
    child.stdin.on("error", () => {}).end(input);
    const [code] = await once(child, "close");
    return { ...result, code, output: result.stdout + result.stderr };
  }

  /** Runs a command with `--json`, and parses all of its stdout. */
  async json(args, options) {
    const { stdout, output } = await this.cli([...args, "--json"], options);
    if (!stdout) throw new Error(output);
    return JSON.parse(stdout);
  }

  async start(args = ["gateway", "run"]) {
    const options = { env: this.env, cwd: this.root, detached: true, stdio: ["ignore", "pipe", "pipe"] };
    this.child = spawn(process.execPath, [CLI, ...args], options);
    this.exited = once(this.child, "close");
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => (this.log += text));
    }
    while (!(await fetch(`${this.url}/healthz`).catch(() => {}))?.ok) {
      if (this.child.exitCode !== null)
        throw new Error(`The gateway exited:\n${await this.exited.then(() => this.log)}`);
      await sleep(10);
    }
    return this;
  }

  /** Signals the gateway's whole process group, and resolves to its exit code. */
  async stop(signal = "SIGTERM") {
    if (!this.child) return undefined;
    if (this.child.exitCode === null && this.child.signalCode === null) process.kill(-this.child.pid, signal);
    this.child = undefined;
    return (await this.exited)[0];
  }

  async dispose() {
    await this.stop("SIGKILL");
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Resolves to `{ status, headers, text, body }`. A string is sent as it is, and anything else as JSON. */
  async request(url, body, { method = body === undefined ? "GET" : "POST", token = TOKEN, headers, signal } = {}) {
    const response = await fetch(this.url + url, {
      method,
      signal,
      headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = text && response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }

  invoke(tool, args = {}, rest = {}) {
    return this.request("/tools/invoke", { tool, args, ...rest });
  }

  /** The text that a tool answers. It throws if the call fails. */
  async toolText(tool, args) {
    const { body, text } = await this.invoke(tool, args);
    if (!body.ok) throw new Error(text);
    return body.result.content.map((part) => part.text).join("");
  }

  /** One turn over HTTP, and its reply. The same `user` shares a session. It throws if the turn fails. */
  async say(content, { user, model = "openclaw", ...options } = {}) {
    const request = { model, user, messages: [{ role: "user", content }] };
    const { body } = await this.request("/v1/chat/completions", request, options);
    if (body.error) throw new Error(body.error.message);
    return body.choices[0].message.content;
  }

  /** A signed-in WebSocket client, with `call(method, params)`, the `events` so far, and `close()`. */
  async connect({ token = TOKEN, auth = { token } } = {}) {
    const socket = new WebSocket(this.url);
    const events = [];
    let lastId = 0;
    socket.setMaxListeners(0).on("message", (data) => {
      const frame = JSON.parse(data);
      if (frame.type === "event") events.push(frame);
      else socket.emit(`answer ${frame.id}`, frame);
    });
    const call = async (method, params) => {
      const id = String(++lastId);
      socket.send(JSON.stringify({ type: "req", id, method, params }));
      const [{ ok, payload, error }] = await once(socket, `answer ${id}`);
      if (!ok) throw Object.assign(new Error(error.message), error);
      return payload;
    };
    await once(socket, "open");
    const hello = await call("connect", { minProtocol: 3, maxProtocol: 4, client: { id: "test" }, auth });
    return { socket, hello, events, call, close: () => socket.close() };
  }
}

/** Source that registers a tool whose answer is what `body` returns. Its arguments are in `params`. */
export const toolSource = (name, body, options = {}) =>
  `api.registerTool({ name: "${name}", async execute(_id, params, signal) { ${body} } }, ${JSON.stringify(options)});`;
