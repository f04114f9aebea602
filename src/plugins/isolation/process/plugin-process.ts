import type { ChildProcess, StdioOptions } from "node:child_process";
import type { Duplex } from "node:stream";
import { waitAtMost } from "../../../core/deadline.ts";
import { Problem } from "../../../core/errors.ts";
import type { Scope } from "../../../core/scope.ts";
import { describeExit, spawnTethered } from "../../../supervisor/spawn.ts";
import { BEAT_MS, readMainThread, StallJudge } from "../../../supervisor/stall.ts";
import { readLines } from "../rpc/lines.ts";
import { Peer } from "../rpc/peer.ts";
import { type Briefing, FILTER_FD, type GatewaySide, LINE_FD, type PluginSide } from "../rpc/protocol.ts";
import { SANDBOX_DEPTH, signalBehind } from "../sandbox/bubblewrap.ts";
import type { Launch } from "./launch.ts";

/** A synchronous call holds up nobody else here, so it gets far longer than in the gateway. */
const BLOCKED_BEATS = 60;
const CRASHES = ["SIGABRT", "SIGBUS", "SIGFPE", "SIGILL", "SIGSEGV", "SIGTRAP"];
const EXIT_GRACE_MS = 1000;
const LONGEST_LOG_LINE = 1024 * 1024;

export interface Ending {
  /** Reads like `crashed (SIGSEGV)`. */
  what: string;
  code: number | null;
  /** It stalled or crashed, as opposed to exiting or being stopped. */
  isFault: boolean;
}

/** The process of one instance of an isolated plugin, as the gateway holds it. */
export class PluginProcess {
  readonly ended: Promise<Ending>;
  isAlive = true;
  readonly #child: ChildProcess;
  readonly #peer: Peer;
  #side?: PluginSide;
  #beats = 0;
  #killedFor?: Pick<Ending, "what" | "isFault">;
  #watchdog: NodeJS.Timeout;

  constructor(
    scope: Scope,
    { command: [program = "", ...args], filter, env, cwd, isSandboxed }: Launch,
    hasTerminal: boolean,
  ) {
    const standard = hasTerminal ? "inherit" : "pipe";
    const stdio: StdioOptions = [standard, standard, standard, "pipe", filter ? "pipe" : "ignore"];
    const child = spawnTethered(program, args, { env, cwd, stdio });
    (child.stdio[FILTER_FD] as Duplex | null)?.on("error", () => {}).end(filter);
    this.#child = child;
    this.#peer = new Peer(child.stdio[LINE_FD] as Duplex, {
      onGarbage: (why) => this.#kill(`was stopped, because ${why}`, false),
    });
    const tooLong = (): void => scope.log.warn("A line of its output was too long for the log.");
    if (child.stdout) readLines(child.stdout, LONGEST_LOG_LINE, scope.log.info, tooLong);
    if (child.stderr) readLines(child.stderr, LONGEST_LOG_LINE, (line) => line && scope.log.warn(line), tooLong);

    const judge = new StallJudge(BLOCKED_BEATS);
    this.#watchdog = setInterval(() => {
      const stall = judge.look(this.#beats, () => readMainThread(child.pid, isSandboxed ? SANDBOX_DEPTH : 0));
      if (stall) this.#kill(stall, true);
    }, BEAT_MS).unref();

    this.ended = new Promise<Ending>((resolve) => {
      child.once("error", ({ message }) =>
        resolve({ what: `could not be started (${message})`, code: 1, isFault: false }),
      );
      child.once("exit", async (code, signal) => {
        // Its last words may still be on their way, but a program that it started may hold the pipes open.
        await waitAtMost(new Promise((closed) => child.once("close", closed)), EXIT_GRACE_MS);
        const cause = signal ?? (isSandboxed ? signalBehind(code) : null);
        resolve({
          what: describeExit(code, cause),
          code,
          isFault: CRASHES.includes(String(cause)),
          ...this.#killedFor,
        });
      });
    }).then((ending) => {
      this.isAlive = false;
      clearInterval(this.#watchdog);
      this.#peer.close(new Problem("PLUGIN_FAILED", `${scope.title} cannot answer: its process ${ending.what}.`));
      return ending;
    });
  }

  async start(briefing: Briefing, gateway: Omit<GatewaySide, "beat">): Promise<PluginSide> {
    this.#side = (await this.#peer.call(briefing, { ...gateway, beat: () => void this.#beats++ })) as PluginSide;
    return this.#side;
  }

  /** Passes on this process's input and output, if it lacks them, for a command that may take as long as it likes. */
  attachToCommand(): void {
    const { stdin, stdout, stderr } = this.#child;
    clearInterval(this.#watchdog);
    stdout?.removeAllListeners("data").pipe(process.stdout, { end: false });
    stderr?.removeAllListeners("data").pipe(process.stderr, { end: false });
    if (!stdin) return;
    process.stdin.pipe(stdin.on("error", () => {}));
    void this.ended.then(() => process.stdin.destroy());
  }

  async stop(): Promise<void> {
    this.#side?.exit();
    if (this.#side) await waitAtMost(this.ended, EXIT_GRACE_MS);
    this.#child.kill("SIGKILL");
    await this.ended;
  }

  #kill(what: string, isFault: boolean): void {
    this.#killedFor ??= { what, isFault };
    this.#child.kill("SIGKILL");
  }
}
