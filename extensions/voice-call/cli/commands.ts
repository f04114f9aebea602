import type { Command } from "commander";
import { callGateway } from "openclaw/plugin-sdk/host-calls";
import { type Fields, Problem } from "openclaw/plugin-sdk/plugin-kit";
import type { Method } from "../actions.ts";
import { settingsOf } from "../settings.ts";
import { expose } from "./expose.ts";
import { latency, tail } from "./history.ts";

function count(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new Problem("BAD_INPUT", `--last must be a whole number above 0, not "${text}".`);
}

const print = (answer: unknown): void => console.log(JSON.stringify(answer, null, 2));

/** The gateway holds the webhook's port and the calls, so each command asks it. */
export function addCommands(program: Command, pluginConfig: Fields): void {
  const voicecall = program.command("voicecall").description("Place, steer and inspect phone calls");
  const add = (name: string, description: string): Command =>
    voicecall.command(name).description(description).option("--json", "print JSON, which all but tail do anyway");
  const relay = (name: string, method: Method, description: string): Command =>
    add(name, description).action(async (options) => print(await callGateway(`voicecall.${method}`, options)));
  const dialling = (command: Command): Command =>
    command
      .option("-t, --to <number>", "whom to call, in place of toNumber")
      .option("--mode <mode>", "notify or conversation");
  const message = ["-m, --message <text>", "what to say"] as const;
  const callId = ["--call-id <id>", "the call"] as const;

  dialling(relay("call", "initiate", "Call someone and say a message")).requiredOption(...message);
  dialling(relay("start", "start", "The same, with the greeting if no message is given")).option(...message);
  relay("continue", "continue", "Say something and wait for the answer")
    .requiredOption(...callId)
    .requiredOption(...message);
  relay("speak", "speak", "Say something")
    .requiredOption(...callId)
    .requiredOption(...message);
  relay("end", "end", "Hang up").requiredOption(...callId);
  relay("status", "status", "Show a call and its transcript, or the calls in progress").option(...callId);
  relay("history", "history", "Show the latest calls").option("--last <count>", "how many", count);
  relay("mock", "mock", "Play the other person, with the mock carrier")
    .option("--from <number>", "ring in from this number")
    .option(...callId)
    .option("--say <text>", "what they say")
    .option("--hang-up", "they hang up");
  add("tail", "Follow what is said on calls").option("--last <count>", "earlier calls to show", count, 5).action(tail);
  add("latency", "Sum up how long each side took to answer")
    .option("--last <count>", "how many calls to look at", count, 200)
    .action(async ({ last }) => print(await latency(last)));
  add("expose", "Publish the webhook with Tailscale")
    .option("--mode <mode>", "funnel for the internet, serve for your tailnet, or off", "funnel")
    .action(async ({ mode }) => print(await expose(settingsOf(pluginConfig), mode)));
}
