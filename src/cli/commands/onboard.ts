import { text } from "node:stream/consumers";
import { type Command, Option } from "commander";
import { Problem } from "../../core/errors.ts";
import type { Host } from "../../host/host.ts";
import type { AuthChoice } from "../../models/manifest.ts";
import { addOwnServer, type OwnServer } from "../../models/own-server.ts";
import type { Prompter } from "../../models/provider.ts";
import { setDefaultModel, unattended } from "../../models/select.ts";
import { findAuthChoice, listAuthChoices, type SignedIn, signIn } from "../../models/sign-in.ts";
import { cliConfig, findGateway, paths, withHost } from "../context.ts";
import { print, show } from "../output.ts";

interface Flags extends Record<string, string | boolean | undefined> {
  provider?: string;
  authChoice?: string;
  keyStdin?: boolean;
  customBaseUrl?: string;
  customModelId?: string;
  customApiKey?: string;
  customCompatibility?: OwnServer["compatibility"];
  nonInteractive?: boolean;
  json?: boolean;
}

const OWN_SERVER = "own server";

async function askForServer(person: Prompter): Promise<OwnServer> {
  const baseUrl = await person.text({ message: "Its address", placeholder: "http://127.0.0.1:8080/v1" });
  const modelId = await person.text({ message: "The model's id" });
  const apiKey = await person.text({ message: "Its key, or nothing if it needs none", secret: true });
  return { baseUrl, modelId, apiKey };
}

async function runWizard(host: Host, choices: AuthChoice[], named?: AuthChoice): Promise<SignedIn> {
  const { terminalPrompter: person } = await import("../prompter.ts");
  const options = [
    ...choices.map((choice) => ({ value: choice, label: choice.label, hint: choice.hint })),
    { value: OWN_SERVER, label: "Another server", hint: "any that is compatible with OpenAI's" },
  ];
  const choice = named ?? (await person.select({ message: "Where do your models come from?", options }));
  const done =
    choice === OWN_SERVER
      ? await addOwnServer(host, await askForServer(person))
      : await signIn(host, choice as AuthChoice, person);
  const { suggestedModel, defaultModel } = done;
  if (!suggestedModel || suggestedModel === defaultModel) return done;
  if (!(await person.confirm({ message: `Use ${suggestedModel} in place of ${defaultModel}?`, initialValue: false })))
    return done;
  return { ...done, defaultModel: await setDefaultModel(host, suggestedModel, person) };
}

async function onboard(host: Host, choices: AuthChoice[], flags: Flags): Promise<SignedIn[]> {
  const name = flags.provider ?? flags.authChoice;
  const named = name === undefined ? undefined : findAuthChoice(choices, name);
  const nobody = unattended((note) => process.stderr.write(`${note}\n`));
  const keys = new Map<AuthChoice, string | undefined>();
  for (const choice of choices) {
    const key = choice.flag && flags[new Option(choice.flag).attributeName()];
    if (typeof key === "string" && ![...keys.keys()].some(({ flag }) => flag === choice.flag)) keys.set(choice, key);
  }
  if (flags.keyStdin) {
    if (!named) throw new Problem("BAD_INPUT", "--key-stdin needs --provider, to say whose key it is.");
    keys.set(named, await text(process.stdin));
  }
  const {
    customBaseUrl: baseUrl,
    customModelId: modelId,
    customApiKey: apiKey,
    customCompatibility: compatibility,
  } = flags;
  const hasServer = Boolean(baseUrl ?? modelId ?? apiKey ?? compatibility);
  if (keys.size === 0 && !hasServer && process.stdin.isTTY && !flags.nonInteractive)
    return [await runWizard(host, choices, named)];

  if (named && !keys.has(named)) keys.set(named, undefined);
  const done = hasServer ? [await addOwnServer(host, { baseUrl, modelId, apiKey, compatibility })] : [];
  for (const [choice, key] of keys) done.push(await signIn(host, choice, nobody, key));
  if (done.length > 0) return done;
  throw new Problem("BAD_INPUT", "There is no terminal to ask in, and no key was given", {
    fix: 'Pass one of the options that "pulseclaw onboard --help" lists.',
  });
}

function describe(results: SignedIn[]): string[] {
  const lines = results.flatMap(({ provider, profiles, notes, suggestedModel, defaultModel }) => [
    profiles.length > 0 ? `Stored the key for ${provider}.` : `Set up ${provider}.`,
    ...notes,
    ...(suggestedModel && suggestedModel !== defaultModel
      ? [`To use it by default: pulseclaw models set ${suggestedModel}`]
      : []),
  ]);
  const model = results.at(-1)?.defaultModel;
  return [...lines, model ? `The default model is ${model}.` : 'Choose a model with "pulseclaw models set".'];
}

export function define(command: Command): void {
  const choices = listAuthChoices(paths, cliConfig().current);
  command
    .option("--provider <id>", "sign in to this provider")
    .addOption(new Option("--auth-choice <id>", "the same, by the id of a way to sign in").conflicts("provider"))
    .option("--key-stdin", "read that provider's key from stdin, which keeps it out of the shell's history")
    .option("--custom-base-url <url>", "use a server of your own")
    .option("--custom-model-id <id>", "that server's model")
    .option("--custom-api-key <key>", "that server's key")
    .addOption(
      new Option("--custom-compatibility <protocol>", "that server's protocol").choices(["openai", "anthropic"]),
    )
    .option("--non-interactive", "ask nothing, and take each question's default")
    .option("--json", "print JSON");
  for (const { flag, label } of choices) {
    if (flag && !command.options.some(({ long }) => long === flag)) command.option(`${flag} <key>`, label);
  }
  command.action(async (flags: Flags) => {
    show(await withHost((host) => onboard(host, choices, flags), { plugins: true }), flags, describe);
    const gateway = await findGateway();
    await gateway?.call("models.reload");
    if (!flags.json)
      print(
        gateway
          ? "The running gateway has it too."
          : 'Next: "pulseclaw chat" to talk, or "pulseclaw start" to run the gateway.',
      );
  });
}
