import { Home, writeFiles } from "../test/support/home.ts";
import { startModel } from "../test/support/mock-model.ts";
import { medianMs, report, timed, usageOf } from "./measure.ts";

export default async function (): Promise<void> {
  await longSessions();
  for (const provider of ["none", "hashed"] as const) for (const notes of [1000, 10_000]) await memory(notes, provider);
}

/** Text whose words are as unevenly common as a language's. The same seed gives the same text. */
function prose(seed: number, words: number): string {
  let state = seed + 1;
  return Array.from({ length: words }, () => {
    state = (state * 48_271) % 2_147_483_647;
    return `w${Math.floor(20_000 ** (state / 2_147_483_647))}`;
  }).join(" ");
}

async function longSessions(): Promise<void> {
  const model = await startModel({ record: false });
  let promptMessages = 0;
  model.script = ({ messages }) => {
    promptMessages = messages.length;
    return { text: "ok" };
  };
  const home = await (await Home.create(model.config)).start();
  // Short messages all fit in the window. Long ones are summarised down to the recent turns.
  for (const [count, words] of [
    [500, 8],
    [5000, 8],
    [5000, 40],
    [20_000, 40],
  ] as const) {
    const user = `${count}-${words}`;
    const messages = Array.from({ length: count + 1 }, (_, at) => ({
      role: at % 2 ? "assistant" : "user",
      content: prose(at, words),
    }));
    const { status, text } = await home.request("/v1/chat/completions", { model: "openclaw", user, messages });
    if (status !== 200) throw new Error(text);
    const ms = await medianMs(21, () => home.say("hi", { user }));
    report(`turn in a session of ${count} messages, ${promptMessages} in the prompt`, ms, "ms");
  }
  await home.dispose();
  model.close();
}

/** Vectors of the usual size, made in the gateway so that no network is in the figure. */
const HASHED_EMBEDDINGS = `
  const embed = (text) => {
    let state = [...text].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 2147483647, 7);
    return Array.from({ length: 1536 }, () => (state = (state * 48271) % 2147483647) / 2147483647 - 0.5);
  };
  api.registerEmbeddingProvider({ id: "hashed", create: async () => ({ provider: { embedBatch: async (texts) => texts.map(embed) } }) });`;

async function memory(count: number, provider: "none" | "hashed"): Promise<void> {
  const home = await Home.create({ memory: { search: { provider } } });
  home.plugin("hashed", { register: HASHED_EMBEDDINGS });
  const notes = Array.from({ length: count }, (_, at) => [
    `memory/${at % 50}/${at}.md`,
    `# Note ${at}\n${prose(at * 7919, 120)}\n`,
  ]);
  writeFiles(home.workspace, Object.fromEntries(notes));
  const label = `${count} notes by ${provider === "none" ? "words" : "words and meaning"}`;
  report(`indexing ${label}`, await timed(() => home.cli(["memory", "index"])), "ms");

  await home.start();
  const search = (run: number): Promise<string> =>
    home.toolText("memory_search", { query: `w${20 + run} w${300 + run} w${4000 + run}` });
  report(`first search after a start, ${label}`, await timed(() => search(0)), "ms");
  report(`search, ${label}`, await medianMs(101, search), "ms");
  report(`memory after searching, ${label}`, usageOf(home.child.pid).memoryMiB, "MiB");
  await home.dispose();
}
