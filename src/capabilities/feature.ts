import type { JsonSchema } from "../core/json-schema.ts";
import type { Undo } from "../core/scope.ts";
import type { Host } from "../host/host.ts";
import { fixedTool, type Tool } from "../tools/tool.ts";
import type { Owner } from "./owners.ts";
import type { Capability } from "./providers.ts";
import { CAPABILITIES, fetchSettings, speechSettings } from "./settings.ts";
import type { PageRequest } from "./web-fetch.ts";

/** Each provider has a deadline of its own, and a call may go through several. */
const TOOL_TIMEOUT_MS = 600_000;

type Face = Pick<Tool, "description" | "parameters">;

const text = (description: string): JsonSchema => ({ type: "string", description });
const shape = (properties: JsonSchema, ...required: string[]): JsonSchema => ({ type: "object", properties, required });
const sources = {
  image: text("A URL, or a file in the workspace or the media folder."),
  images: { type: "array", items: { type: "string" }, maxItems: 20, description: "Several of them." },
};

const TTS: Face = {
  description: "Say a text aloud. The audio goes out with your reply.",
  parameters: shape({ text: text("What to say."), voice: text("A voice other than the usual one.") }, "text"),
};
const IMAGE: Face = {
  description: "Look at a picture that is not already in front of you. It takes audio and video files too.",
  parameters: shape({ ...sources, prompt: text("What you want to know.") }),
};
const IMAGE_GENERATE: Face = {
  description: "Make a picture, or change the ones given. The result goes out with your reply.",
  parameters: shape(
    {
      prompt: text("What it should show."),
      count: { type: "integer", minimum: 1, maximum: 4 },
      size: text("Such as 1024x1024."),
      aspectRatio: text("Such as 16:9."),
      ...sources,
    },
    "prompt",
  ),
};
const WEB_FETCH: Face = {
  description: "Read a public web page as text. It runs no scripts.",
  parameters: shape(
    {
      url: text("An http or https URL."),
      extractMode: { type: "string", enum: ["markdown", "text"], description: "With text, links are left out." },
      maxChars: { type: "integer", minimum: 1 },
      offset: { type: "integer", minimum: 0, description: "Where to read on in a long page." },
    },
    "url",
  ),
};

/** Adds a tool that is there only while its capability has an owner. */
function addOwnedTool<C extends Capability>(
  host: Host,
  capability: C,
  name: keyof typeof import("./tool-work.ts"),
  faceOf: (owner: Owner<C>) => Face | Promise<Face>,
): void {
  const groups = [capability === "webSearch" ? "web" : "media"];
  const run: Tool["run"] = async (params, call) => (await import("./tool-work.ts"))[name](host, params, call);
  async function tools(): Promise<Tool[]> {
    const [owner] = await (await import("./owners.ts")).ownersOf(host, capability);
    return owner ? [{ ...(await faceOf(owner)), name, groups, timeoutMs: TOOL_TIMEOUT_MS, run }] : [];
  }
  // While nothing could be the owner, turns are spared the question, and a plugin's tool may have the name.
  let remove: Undo | undefined;
  function update(): void {
    const isPossible =
      host.registry.list(capability).length > 0 ||
      CAPABILITIES[capability].prefer(host.config.current).choices.length > 0;
    if (host.scope.closed || isPossible === Boolean(remove)) return;
    remove?.();
    remove = isPossible ? host.scope.add("tool", { names: [name], tools }) : undefined;
  }
  update();
  host.registry.onChange(capability, update);
  host.config.onChange(update);
}

export function addCapabilities(host: Host): void {
  addOwnedTool(host, "speech", "tts", () => TTS);
  addOwnedTool(host, "imageUnderstanding", "image", () => IMAGE);
  addOwnedTool(host, "imageGeneration", "image_generate", () => IMAGE_GENERATE);
  addOwnedTool(host, "webSearch", "web_search", ({ offer, scope }) =>
    scope.call("createTool", 10_000, () => offer.describe()),
  );
  host.scope.add(
    "tool",
    fixedTool({
      ...WEB_FETCH,
      name: "web_fetch",
      groups: ["web"],
      isAvailable: () => fetchSettings(host.config.current).enabled,
      run: async (params, { signal }) =>
        (await import("./web-fetch.ts")).fetchPage(host, params as unknown as PageRequest, signal),
    }),
  );
  host.scope.add("promptSection", {
    name: "speech",
    text: ({ conversation: { channel = "webchat" } = {} }) =>
      channel !== "webchat" && speechSettings(host.config.current).auto === "tagged"
        ? "To have a reply spoken, put [[tts]] in it."
        : "",
  });
  host.scope.add("method", {
    name: "capabilities.status",
    handle: async () => ({ capabilities: await (await import("./owners.ts")).describeOwners(host) }),
  });
}
