import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { Home, toolSource } from "../support/home.ts";
import { startModel, textIn } from "../support/mock-model.ts";

let home, model;

const prompt = (body = model.requests.at(-1)) => body.messages.slice(1).map(textIn);
const TOO_LONG = { status: 400, message: "This model's maximum context length is 8192 tokens." };

beforeAll(async () => {
  model = await startModel();
  home = await Home.create(model.config);
  home.plugin("kit", {
    register: `
      ${toolSource("pages", 'return "p".repeat(params.size);')}
      ${toolSource("tangled", 'params.added = 1; const details = {}; details.self = details; return { content: [{ type: "text", text: "done" }], details };')}
      api.on("before_prompt_build", ({ prompt }) => prompt.startsWith("read") && { prependContext: "HINT" });
      api.registerCommand({ name: "notice", async handler({ sessionKey }) {
        await api.runtime.system.enqueueSystemEvent("The oven is on", { sessionKey });
        return "queued";
      } });`,
  });
  await home.start();
});

beforeEach(() => {
  model.script = undefined;
});

afterAll(async () => {
  await home.dispose();
  model.close();
});

describe("a turn that does not reach its end", () => {
  it("keeps the message that /stop cut off", async () => {
    model.script = () => new Promise(() => {});
    const turn = home.say("my name is Ada", { user: "stopped" }).catch((error) => error.message);
    await expect.poll(() => model.requests.length).toBe(1);
    await home.say("/stop", { user: "stopped" });
    expect(await turn).toBe("The turn was stopped.");
    model.script = undefined;
    await home.say("who am I", { user: "stopped" });
    expect(prompt()).toEqual(["my name is Ada", "[This answer was stopped.]", "who am I"]);
  });

  it("keeps the message through an outage", async () => {
    model.script = () => ({ status: 429, headers: { "retry-after": "3600" } });
    await expect(home.say("a long story", { user: "outage" })).rejects.toThrow("3600");
    model.script = undefined;
    await home.say("try again", { user: "outage" });
    expect(prompt()).toEqual(["a long story", expect.stringContaining("failed"), "try again"]);
  });

  it("drops a message that the model refuses, but not the notices that came with it", async () => {
    await home.say("/notice", { user: "refused" });
    model.script = (body) => (prompt(body).join().includes("poison") ? { status: 400 } : undefined);
    await expect(home.say("poison", { user: "refused" })).rejects.toThrow("400");
    expect(await home.say("hello", { user: "refused" })).toBe("you said: hello");
    expect(prompt()[0]).toContain("The oven is on");
  });

  it("survives a tool whose details cannot be stored, and which changes its arguments", async () => {
    expect(await home.say("use tangled {}")).toBe("tool said: done");
    expect(model.requests.at(-1).messages.at(-2).tool_calls[0].function.arguments).toBe("{}");
  });
});

describe("a conversation that outgrows the window in the middle of a turn", () => {
  /** A model that takes `room` characters and calls `pages` with each size. It gives the prompts that it answered. */
  function reading(room, sizes) {
    const answered = [];
    model.script = (body) => {
      if (!body.tools?.length) return { text: "SUMMARY" };
      if (prompt(body).join("").length > room) return TOO_LONG;
      const size = sizes[answered.push(prompt(body)) - 1];
      return size ? { tool: "pages", args: JSON.stringify({ size }) } : { text: "finished" };
    };
    return answered;
  }
  const brief = (texts) =>
    texts.filter(Boolean).map((text) => text.replace(/^\[.*\n/, "").replace(/^p+$/, (p) => p.length));

  it("goes on from a summary of the turn so far, with the request word for word", async () => {
    const answered = reading(5000, [6000, 10]);
    expect(await home.say("read it", { user: "large" })).toBe("finished");
    expect(answered.slice(1).map(brief)).toEqual([
      ["SUMMARY", "HINT\n\nread it"],
      ["SUMMARY", "HINT\n\nread it", "10"],
    ]);
  });

  it("keeps a small turn whole, after a summary of the earlier ones", async () => {
    await home.say("o".repeat(2400), { user: "small" });
    const answered = reading(5000, [300, 10]);
    expect(await home.say("read on", { user: "small" })).toBe("finished");
    expect(brief(answered.at(-1))).toEqual(["SUMMARY", "HINT\n\nread on", "300", "10"]);
  });
});
