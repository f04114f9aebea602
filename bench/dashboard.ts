import { CHROMIUM, launch, visit } from "../test/dashboard/browser.ts";
import { Home, toolSource } from "../test/support/home.ts";
import { startModel } from "../test/support/mock-model.ts";
import { medianMs, report, timed } from "./measure.ts";

const ANSWER = "Here is **what I found**:\n\n- one `thing`\n- and [another](https://example.com)\n\n";

export default async function (): Promise<void> {
  if (!CHROMIUM) throw new Error("This benchmark needs chromium on the PATH.");
  await browse(20, 500);
  await browse(200, 5000);
}

async function browse(plugins: number, messages: number): Promise<void> {
  const [browser, model] = await Promise.all([launch(), startModel({ record: false })]);
  const home = await Home.create(model.config, {
    models: { providers: { mock: { models: [{ id: "small", contextWindow: 10_000_000 }] } } },
  });
  for (let at = 0; at < plugins; at++) {
    const manifest = { description: `Does job ${at}.`, configSchema: { properties: { note: { type: "string" } } } };
    home.plugin(`plugin-${at}`, { manifest, register: toolSource(`tool_${at}`, "return 1;") });
  }
  await home.start();
  const history = Array.from({ length: messages }, (_, at) => ({
    role: at % 2 ? "assistant" : "user",
    content: at % 2 ? `${ANSWER}Answer ${at}.` : `Question ${at}.`,
  }));
  await home.request("/v1/chat/completions", {
    model: "openclaw",
    user: "long",
    messages: [...history, { role: "user", content: "That is all." }],
  });

  const { url: link } = await home.json(["dashboard"]);
  const page = await visit(browser, home, { link: `${home.url}/healthz` });
  // Looked for in each frame, since Playwright's own waiting backs off by up to half a second.
  const drawn = (text: string): Promise<void> =>
    page.evaluate(async (wanted: string) => {
      do await new Promise(requestAnimationFrame);
      while (!document.body.textContent?.includes(wanted));
    }, text);
  report(
    "first screen: from the link to a chat",
    await timed(() => page.goto(link).then(() => drawn("Say hello"))),
    "ms",
  );
  const scriptBytes = await page.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .reduce((sum, file) => sum + (file.name.endsWith(".js") ? file.encodedBodySize : 0), 0),
  );
  report("first screen: compressed script", scriptBytes / 1000, "kB");

  const opening = (place: string, text: string): Promise<number> =>
    timed(() => page.open(place).then(() => drawn(text)));
  report(`${plugins} plugins: open the list`, await opening("plugins", `Does job ${plugins - 1}.`), "ms");
  const search = async (run: number): Promise<void> => {
    await page.field("Search plugins").fill(`job ${10 + run}.`);
    await drawn(`Does job ${10 + run}.`);
  };
  report(`${plugins} plugins: search`, await medianMs(9, search), "ms");
  report(`${plugins} plugins: open a form`, await opening("plugins/plugin-7/settings", "Discard edits"), "ms");
  await page.field("Note").fill("new");
  report(
    `${plugins} plugins: save it`,
    await timed(() =>
      page
        .button("Save")
        .click()
        .then(() => drawn("Saved and applied.")),
    ),
    "ms",
  );
  report(`${plugins} plugins: open the tools`, await opening("tools", `tool_${plugins - 1}`), "ms");

  const { sessions } = await (await home.connect()).call("sessions.recent");
  report(
    `${messages} messages: open the session`,
    await opening(`chat/${sessions[0].key}`, "you said: That is all."),
    "ms",
  );
  const pageBack = async (): Promise<void> => {
    const shown = await page.locator(".said").count();
    await page.button("Show earlier messages").click();
    await page.locator(".said").nth(shown).waitFor();
  };
  report(`${messages} messages: page back`, await medianMs(7, pageBack), "ms");
  await page.field("Message").focus();
  report(`${messages} messages: type a letter`, await medianMs(21, () => page.keyboard.press("a")), "ms");
  const turn = (run: number): Promise<void> => page.say(`ping ${run}.`).then(() => drawn(`you said: ping ${run}.`));
  report(`${messages} messages: send, and see the answer`, await medianMs(5, turn), "ms");

  await browser.close();
  await home.dispose();
  model.close();
}
