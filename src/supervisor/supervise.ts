import type { ChildProcess } from "node:child_process";
import { closeSync } from "node:fs";
import { formatEntry } from "../core/log.ts";
import { markDescendants } from "../core/tether.ts";
import { SUPERVISED_VARIABLE } from "./needed.ts";
import { createPulseFile, type Handover, type Incident, type Pulse, readPulse } from "./pulse.ts";
import { describeExit, spawnTethered } from "./spawn.ts";
import { BEAT_MS, readMainThread, StallJudge } from "./stall.ts";

const BLOCKED_BEATS = 8;
/** With no plugin to take out, a restart cures nothing that waiting might not, so the gateway gets much longer. */
const BLAMELESS_BEATS = 60;
const MOST_RESTARTS = 5;
const RESTART_WINDOW_MS = 60_000;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

interface Ending extends Pulse {
  code: number | null;
  signal: NodeJS.Signals | null;
  stall?: string;
}

/** Runs this same command in a child process, and runs it again if it stalls or crashes. */
export async function supervise(): Promise<void> {
  let gateway: ChildProcess | undefined;
  let isStopping = false;
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      isStopping = true;
      gateway?.kill(signal === "SIGHUP" ? "SIGTERM" : signal);
    });
  }

  const blamed = new Set<string>();
  let restarts: number[] = [];
  for (let incident: Incident | undefined; ; ) {
    const pulse = createPulseFile();
    const handover: Handover = { supervisorPid: process.pid, incident };
    gateway = spawnTethered(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
      stdio: ["inherit", "inherit", "inherit", pulse],
      env: { ...process.env, [SUPERVISED_VARIABLE]: JSON.stringify(handover) },
    });
    markDescendants(gateway);
    const ending = await watch(gateway, pulse);
    closeSync(pulse);
    if (isStopping || wasMeant(ending)) {
      process.exitCode = ending.code ?? (ending.stall ? 1 : 0);
      return;
    }

    const what = ending.stall ?? describeExit(ending.code, ending.signal);
    // SIGKILL comes from outside, at a moment that says nothing of the code that was running.
    const plugin = ending.stall || ending.signal !== "SIGKILL" ? ending.running : "";
    incident = plugin ? { plugin, what, isAtLoad: ending.isAtLoad } : undefined;
    const isNewCulprit = plugin !== "" && !blamed.has(plugin);
    blamed.add(plugin);
    restarts = restarts.filter((time) => performance.now() - time < RESTART_WINDOW_MS);
    if (!isNewCulprit && restarts.push(performance.now()) > MOST_RESTARTS) {
      say(
        `The gateway ${what}, and has failed ${restarts.length} times in a minute. It stays down; see the errors above.`,
      );
      process.exitCode = 1;
      return;
    }
    say(`The gateway ${what}${plugin ? ` while running plugin "${plugin}"` : ""}. Starting it again.`);
  }
}

function watch(gateway: ChildProcess, pulse: number): Promise<Ending> {
  const judge = new StallJudge(BLOCKED_BEATS);
  let beatsStalled = 0;
  let stall: string | undefined;
  const timer = setInterval(() => {
    const { beat, running } = readPulse(pulse);
    const verdict = judge.look(beat, () => readMainThread(gateway.pid));
    beatsStalled = verdict ? beatsStalled + 1 : 0;
    if (beatsStalled === 1 && !running) say(`The gateway has ${verdict}, in no plugin's code. It is given a minute.`);
    if (!verdict || (!running && beatsStalled < BLAMELESS_BEATS)) return;
    stall = verdict;
    gateway.kill("SIGKILL");
  }, BEAT_MS);
  return new Promise((resolve, reject) => {
    gateway.once("error", reject).once("exit", (code, signal) => {
      clearInterval(timer);
      resolve({ code, signal, stall, ...readPulse(pulse) });
    });
  });
}

/** The gateway chose to exit, or somebody asked it to. Native code that exits does so under its plugin's name. */
function wasMeant({ signal, running }: Ending): boolean {
  return signal === null ? running === "" : STOP_SIGNALS.some((stop) => stop === signal);
}

function say(message: string): void {
  console.error(formatEntry({ time: Date.now(), level: "error", source: "supervisor", message }));
}
