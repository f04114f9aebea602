// A real PostgreSQL of the test's own, on a free loopback port.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import pg from "pg";
import { freePort } from "../support/server.ts";

const RELEASES = "/usr/lib/postgresql";
const BIN = (existsSync(RELEASES) ? readdirSync(RELEASES) : [])
  .map((release) => path.join(RELEASES, release, "bin"))
  .findLast((folder) => existsSync(path.join(folder, "postgres")));

export const hasPostgres = BIN !== undefined;

/** PostgreSQL refuses to run as root. */
function account() {
  const idOf = (flag) => Number(execFileSync("id", [flag, "postgres"]));
  return process.getuid() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : {};
}

export async function query(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  return client
    .query(text)
    .then(({ rows }) => rows)
    .finally(() => client.end());
}

export async function startPostgres(settings = { fsync: "off" }) {
  const [folder, port] = [mkdtempSync(path.join(tmpdir(), "pulseclaw-postgres-")), await freePort()];
  const options = { ...account(), cwd: folder };
  if (options.uid) chownSync(folder, options.uid, options.gid);
  const setUp = ["-D", folder, "-U", "tester", "--auth=trust", "--no-sync", "--no-locale", "-E", "UTF8"];
  await promisify(execFile)(path.join(BIN, "initdb"), setUp, options);

  const all = { port, listen_addresses: "127.0.0.1", unix_socket_directories: "", ...settings };
  const args = ["-D", folder, ...Object.entries(all).flatMap(([name, value]) => ["-c", `${name}=${value}`])];
  const urlOf = (database) => `postgres://tester:secret-password@127.0.0.1:${port}/${database}`;
  let databases = 0;
  const server = {
    url: urlOf("postgres"),
    async start() {
      server.child = spawn(path.join(BIN, "postgres"), args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
      server.exited = once(server.child, "exit");
      const lines = [];
      for await (const line of createInterface(server.child.stderr)) {
        if (line.includes("ready to accept connections")) return void setImmediate(() => server.child.stderr.resume());
        lines.push(line);
      }
      throw new Error(`PostgreSQL did not start:\n${lines.join("\n")}`);
    },
    /** SIGINT is a fast shutdown, and SIGQUIT a crash. */
    async stop(signal = "SIGINT") {
      server.child.kill(signal);
      await server.exited;
    },
    async newDatabase() {
      const name = `store_${++databases}`;
      await query(server.url, `CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    async dispose() {
      await server.stop("SIGQUIT");
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  await server.start();
  return server;
}
