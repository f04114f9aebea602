import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { installPigeon } from "../channels/pigeon.ts";
import { Home, writeFiles } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { serve } from "../support/server.ts";
import { accessFaults, CHROMIUM, launch, visit } from "./browser.ts";
import { PIXEL, wave, writePlugins } from "./plugins.ts";

const SECRETS = ["weather-key-from-env", "4711", "first-mirror-token", "second-mirror-token"];
const WEATHER = `{
      // Where we live.
      home: "Oslo",
      apiKey: "\${WEATHER_KEY}", /* from the environment */
      pin: "4711",
      mirrors: [{ url: "a", token: "first-mirror-token" }, { url: "b", token: "second-mirror-token" }],
    }`;

describe.skipIf(!CHROMIUM)("the dashboard in a browser", () => {
  let browser, home, model, pigeon, page;
  const received = [];
  const file = () => readFileSync(home.configFile, "utf8");
  const liveConfig = async () => JSON.parse(await home.toolText("weather_config"));
  const messages = () => page.getByRole("log", { name: "Messages" });

  beforeAll(async () => {
    [browser, model] = await Promise.all([launch(), startModel()]);
    home = await Home.create(model.config, {
      channels: { pigeon: { token: "pigeon-token", allowFrom: ["ann"] } },
      plugins: { entries: { weather: { config: "WEATHER" } } },
    });
    writeFileSync(home.configFile, file().replace('"WEATHER"', WEATHER));
    writeFiles(home.workspace, { "hum.wav": wave() });
    home.env.WEATHER_KEY = SECRETS[0];
    writePlugins(home);
    pigeon = await installPigeon(home);
    await home.start();
    page = await visit(browser, home, { link: home.url });
    page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => received.push(payload)));
    await page.goto((await home.json(["dashboard"])).url);
  });
  afterEach(() => {
    model.script = undefined;
    expect(page.faults.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await browser?.close();
    await home?.dispose();
    model?.close();
    pigeon?.close();
  });

  test("a link signs in once, and leaves nothing in the address bar", async () => {
    await page.sees("Say hello");
    expect(page.url()).toBe(`${home.url}/`);
    const { url: link } = await home.json(["dashboard"]);
    const first = await visit(browser, home, { link });
    await first.sees("Say hello");
    const second = await visit(browser, home, { link });
    await second.sees("used already");
    expect(await accessFaults(second)).toEqual([]);
    await Promise.all([first.close(), second.close()]);
  });

  test("an answer is Markdown, and its markup stays text", async () => {
    model.script = () => ({
      text: "**Bold** <img src=x onerror=alert(1)> [run](javascript:alert(1))\n\n| a |\n|-|\n| 1 < 2 |\n\n![](https://pictures.invalid/a.png)",
    });
    await page.say("<b>hello</b>");
    await page.sees("See the trace");
    expect(await messages().locator("strong").innerText()).toBe("Bold");
    expect(await messages().locator("td").innerText()).toBe("1 < 2");
    expect(await messages().innerText()).toMatch(/<b>hello<\/b>.*<img src=x/s);
    expect(await messages().locator("img, b, a[href^=javascript]").count()).toBe(0);
  });

  test("words appear as the model writes them", async () => {
    let finish;
    const event = (content, finish_reason) =>
      `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content }, finish_reason }] })}\n\n`;
    const slow = await serve((_request, response) => {
      response.writeHead(200, { "content-type": "text/event-stream" }).write(event("First **half**"));
      finish = () => response.end(`${event(", second half.", "stop")}data: [DONE]\n\n`);
    });
    onTestFinished(slow.close);
    const operator = await home.connect();
    await operator.call("models.server.add", { baseUrl: slow.url, modelId: "slow" });
    operator.close();
    await page.say(`/model custom-127-0-0-1-${slow.port}/slow`);
    await page.say("go on");
    await messages().locator("strong", { hasText: "half" }).waitFor();
    finish();
    await page.sees("First half, second half.");
  });

  test("a tool call unfolds, and pictures and sound play, then and later", async () => {
    await page.button("New chat").click();
    await page.sees("Say hello");
    await page.say('use forecast {"city":"Bergen"}');
    await page.sees("tool said: Sunny in Bergen");
    await messages().locator("summary").click();
    await page.sees('"city": "Bergen"');
    await page.say("use paint {}");
    await page.say("use hum {}");
    await page.sees("tool said: hummed");
    for (const again of [false, true]) {
      if (again) await page.reload();
      await expect
        .poll(() =>
          messages()
            .locator("img")
            .evaluate((image) => image.naturalWidth),
        )
        .toBe(1);
      await expect
        .poll(() =>
          messages()
            .locator("audio")
            .evaluate((audio) => audio.duration),
        )
        .toBeCloseTo(0.1);
    }
  });

  test("a picture can be attached, a command answers, and a turn can be stopped", async () => {
    await page.button("New chat").click();
    await page.sees("Say hello");
    await page.say("/model mock/large");
    await page.sees("See the trace");
    await page
      .locator("[type=file]")
      .setInputFiles({ name: "a.png", mimeType: "image/png", buffer: Buffer.from(PIXEL, "base64") });
    await page.button("Remove picture 1").waitFor();
    model.script = () => new Promise(() => {});
    await page.say("look at this");
    await expect.poll(() => JSON.stringify(model.requests.at(-1))).toContain(PIXEL);
    await page.button("Stop").click();
    await page.sees("Stopped.");
  });

  test("past sessions open, and a long one is read a page at a time", async () => {
    const earlier = Array.from({ length: 70 }, (_, at) => ({
      role: at % 2 ? "assistant" : "user",
      content: `line ${at}.`,
    }));
    await home.request("/v1/chat/completions", {
      model: "openclaw",
      user: "long",
      messages: [...earlier, { role: "user", content: "last" }],
    });
    await page.getByRole("link", { name: "line 0." }).click();
    await page.sees("line 69.");
    expect(await messages().innerText()).not.toContain("line 1.");
    await messages().evaluate((box) => box.scrollTo(0, 0));
    await page.button("Show earlier messages").click();
    await page.sees("line 1.");
    await expect.poll(() => messages().evaluate((box) => box.scrollTop)).toBeGreaterThan(200);
    await page.button("Delete this chat").click();
    await page.button("Delete").click();
    await page.getByRole("link", { name: "line 0." }).waitFor({ state: "detached" });
  });

  test("an approval is answered in the chat, or on its own page", async () => {
    await page.open("chat/approving");
    await page.sees("Say hello");
    await page.say("use deploy {}");
    await page.sees("It goes live at once.");
    await page.sees("Asked by guard");
    expect(await accessFaults(page)).toEqual([]);
    await page.open("approvals");
    await page.sees("What waits for a person");
    await page.open("chat/approving");
    await messages().getByText("use deploy {}").waitFor();
    await page.button("Allow once").click();
    await page.sees("tool said: deployed");
    await page.open("approvals");
    const refused = home.invoke("deploy");
    await page.button("Deny").click();
    expect((await refused).status).toBe(403);
    await page.sees("Nothing waits for you");
  });

  test("a new session leaves the old one's messages behind", async () => {
    await page.open("chat/restarting");
    await page.sees("Say hello");
    await page.say("old news");
    await page.sees("See the trace");
    await page.say("/new");
    await page.sees("Started a new session.");
    expect(await messages().innerText()).not.toContain("old news");
  });

  test("a trace shows who changed and blocked what, and why a plugin did not fire", async () => {
    await page.open("chat/tracing");
    await page.say('use forecast {"city":"Atlantis"}');
    await page.getByRole("link", { name: "See the trace" }).click();
    const steps = page.getByRole("list", { name: "Steps" });
    await expect
      .poll(() => steps.innerText())
      .toMatch(
        /before_prompt_build weather\s+changed\s+prependContext.*mock\/small.*before_tool_call guard\s+blocked\s+No such city/s,
      );
    await page.field("Plugin to explain").selectOption("weather");
    await page.sees("No such event reached it");
    await page.field("Plugin to explain").selectOption("calendar");
    await page.sees('"url" is required');
    expect(await accessFaults(page)).toEqual([]);
  });

  test("a tool is tried through a form made from its parameters", async () => {
    await page.open("tools");
    await page.getByRole("link", { name: "forecast" }).click();
    await page.button("Run").click();
    await page.sees('"city" is required');
    await page.field("City").fill("Lima");
    await page.field("Days").fill("0");
    await page.sees("less than 1");
    await page.field("Days").fill("2");
    await page.button("Run").click();
    await page.sees("Sunny in Lima for 2");
    await page.field("City").fill("Quito");
    await page.keyboard.press("Enter");
    await page.sees("Sunny in Quito for 2");
  });

  test("saving an untouched form leaves the file as it was", async () => {
    const before = file();
    await page.open("plugins/weather/settings");
    await page.getByText("Cache", { exact: true }).click();
    await page.button("Save").click();
    await page.sees("Nothing had changed.");
    expect(file()).toBe(before);
  });

  test("a form edits every kind of value, keeps comments and references, and applies live", async () => {
    await page.field("Days").fill("99");
    await page.sees("greater than 14");
    await page.button("Save").click();
    await page.sees("Nothing was saved.");
    await page.field("Days").fill("5");
    await page.field("Units").selectOption({ label: "imperial" });
    await page.field("Alerts").selectOption({ label: "Off" });
    await page.field("Minutes").pressSequentially("1.05");
    await page.button("Remove item 1").click();
    await page.getByText("Nicknames", { exact: true }).click();
    await page.button("Add a key").click();
    await page.field("Key newKey").fill("work");
    await page.keyboard.press("Tab");
    await page.field("nicknames work").fill("Bergen");
    await page.field("Form of Region").selectOption({ label: "Number" });
    await page.field("region").fill("7");
    await page.field("Extra").fill("[1,");
    await page.sees("This is not JSON");
    await page.field("Extra").fill("[1]");
    expect(await accessFaults(page)).toEqual([]);
    await page.button("Save").click();
    await page.sees("Saved and applied.");
    expect(await liveConfig()).toEqual({
      ...{ home: "Oslo", apiKey: SECRETS[0], pin: "4711", days: 5, units: "imperial", alerts: false, region: 7 },
      ...{ cache: { minutes: 1.05 }, nicknames: { work: "Bergen" }, extra: [1] },
      mirrors: [{ url: "b", token: "second-mirror-token" }],
    });
    expect(file()).toContain(
      '// Where we live.\n      home: "Oslo",\n      apiKey: "${WEATHER_KEY}", /* from the environment */',
    );
  });

  test("a secret can be set, and none is ever sent to the browser", async () => {
    await page.field("Station PIN").fill("new-pin");
    await page.button("Save").click();
    await expect.poll(async () => (await liveConfig()).pin).toBe("new-pin");
    await expect.poll(() => page.field("Station PIN").inputValue()).toBe("");
    const frames = received.join();
    expect(frames).toContain("WEATHER_KEY");
    for (const secret of [...SECRETS, "new-pin"]) expect(frames).not.toContain(`"${secret}"`);
  });

  test("an edit made elsewhere is shown, and is never saved over", async () => {
    writeFileSync(home.configFile, file().replace('"Oslo"', '"Rome"'));
    await expect.poll(() => page.field("Home city").inputValue()).toBe("Rome");
    await page.field("Home city").fill("Mine");
    writeFileSync(home.configFile, file().replace('"Rome"', '"Cairo"'));
    await page.sees("changed elsewhere");
    expect(await page.button("Save").isDisabled()).toBe(true);
    await page.button("Discard edits").click();
    await expect.poll(() => page.field("Home city").inputValue()).toBe("Cairo");
  });

  test("a plugin without a schema gets a JSON editor, which sends only JSON", async () => {
    await page.open("plugins/guard/settings");
    await page.field("Settings as JSON").fill('{ "level": ');
    await page.sees("This is not JSON");
    await page.button("Save").click();
    expect(file()).not.toContain("guard");
    await page.field("Settings as JSON").fill('{ "level": 2, "authToken": "typed-into-json" }');
    await page.button("Save").click();
    await page.sees("Saved and applied.");
    expect(file()).toContain("typed-into-json");
    expect(JSON.parse(await page.field("Settings as JSON").inputValue())).toEqual({
      level: 2,
      authToken: "[withheld 1]",
    });
  });

  test("a failed plugin says why, and runs once its form is filled in", async () => {
    await page.open("plugins");
    await page.sees("<img src=x onerror=alert(1)> draws");
    await page.getByRole("region", { name: "Need attention" }).getByRole("link", { name: "Calendar" }).click();
    await page.getByRole("link", { name: "Settings" }).click();
    await page.field("URL").fill("here");
    await page.button("Save").click();
    await page.sees("running");
  });

  test("a plugin is installed, updated, switched off and on, reloaded and removed", async () => {
    const cwd = path.join(home.root, "clock");
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
        cwd,
        stdio: "pipe",
      });
    function release(version) {
      writeFiles(cwd, {
        "openclaw.plugin.json": { id: "clock" },
        "package.json": { name: "clock", version, openclaw: { extensions: ["./index.js"] } },
        "index.js":
          'module.exports = (api) => api.registerCommand({ name: "time", handler: () => ({ text: "noon" }) });',
      });
      for (const args of [["init"], ["add", "."], ["commit", "-m", version]]) git(...args);
    }
    release("1.0.0");
    await page.open("plugins");
    await page.button("Install a plugin").click();
    await page.field("Source").fill(`git+file://${cwd}`);
    await page.button("Install").click();
    await page.sees("Cloning");
    await page.sees("clock 1.0.0 is installed.");
    expect(await accessFaults(page)).toEqual([]);
    await page.getByRole("link", { name: "Open its settings" }).click();
    await page.getByRole("link", { name: "Overview" }).click();
    await page.sees("/time");
    release("1.1.0");
    await page.button("Update").click();
    await page.getByRole("dialog").getByRole("button", { name: "Update" }).click();
    await page.sees("clock 1.1.0 is updated.");
    await page.keyboard.press("Escape");
    await expect.poll(() => page.evaluate(() => document.activeElement.textContent)).toBe("Update");
    await page.button("Disable").click();
    await page.button("Enable").click();
    await page.button("Reload").click();
    await page.sees("Reloaded in");
    await page.button("Remove").click();
    await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
    await page.sees("What is installed");
    expect(file()).not.toContain("clock");
  });

  test("the owner of a capability and the holder of a slot are chosen", async () => {
    await page.open("capabilities");
    await page.sees("Owned by alto");
    await page.field("Owner of speech").selectOption("bass");
    await page.sees("Owned by bass");
    await page.field("Holder of the memory slot").selectOption("notes");
    await expect.poll(file).toMatch(/memory"?: "notes"/);
  });

  test("channels show their health, pairing requests and undelivered messages", async () => {
    await page.open("channels");
    await page.sees("Nobody has asked");
    await pigeon.say("<i>zoe</i>", "let me in");
    await page.button("Admit").click();
    await page.sees("Admitted <i>zoe</i>.");
    pigeon.answers.push({ status: 400 });
    await home.cli(["message", "send", "--channel", "pigeon", "--target", "ann", "--message", "lost words"]);
    await page.sees("lost words");
    expect(await accessFaults(page)).toEqual([]);
    await page.button("Send again").click();
    await expect.poll(() => pigeon.textsTo("ann")).toContain("lost words");
  });

  test("the log is live, and is kept to one plugin", async () => {
    await page.open("logs/weather");
    await page.sees("Looked up Lima");
    await home.invoke("forecast", { city: "Quito" });
    await page.sees("Looked up Quito");
    expect(await page.getByRole("log").innerText()).not.toContain("is ready at");
  });

  test.each([
    ["light", 1280],
    ["dark", 375],
  ])("every page is accessible in the %s at %i pixels", async (colorScheme, width) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const pages = {
      "chat/tracing": "No such city",
      plugins: "Forecasts",
      "plugins/weather": "Mean latency",
      "plugins/weather/settings": "Home city",
      "plugins/telegram/settings": "Bot token",
      tools: "coming days",
      traces: "Steps:",
      models: "Another server",
      capabilities: "Owned by",
      channels: "admitted",
      approvals: "Nothing waits",
      logs: "Looked up",
    };
    for (const [place, text] of Object.entries(pages)) {
      await page.open(place);
      await page.sees(text);
      expect(await accessFaults(page), place).toEqual([]);
    }
  });

  test("it reconnects by itself, still signed in", async () => {
    await page.open("chat/main");
    await home.stop();
    await page.sees("Reconnecting");
    await home.start();
    await page.getByText("Reconnecting").waitFor({ state: "detached" });
    await page.say("back again");
    await page.sees("back again");
    await page.sees("See the trace");
  });

  test.each([
    ["OpenAI API key", (page) => page.field("API key").fill("sk-first-run-key")],
    [
      "Another server",
      async (page) => {
        await page.field("Address").fill(`${model.url}/v1`);
        await page.field("Model").fill("small");
      },
    ],
  ])("a first run sets up %s without touching a file", async (provider, answer) => {
    const fresh = await (await Home.create()).start();
    const newcomer = await visit(browser, fresh);
    try {
      await newcomer.getByLabel(provider).check();
      expect(await accessFaults(newcomer)).toEqual([]);
      await answer(newcomer);
      await newcomer.button("Connect").click();
      await newcomer.sees("Say hello");
      // The vendor itself is out of a test's reach, so there the gateway only says which model it would ask.
      await newcomer.say(provider === "Another server" ? "hello" : "/model");
      await newcomer.sees(provider === "Another server" ? "you said: hello" : "openai/");
      expect(fresh.log).not.toContain("sk-first-run-key");
    } finally {
      await newcomer.close();
      await fresh.dispose();
    }
  });
});
