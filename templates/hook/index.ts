import { definePluginEntry } from "openclaw/plugin-sdk/plugin-entry";

/** As the manifest's schema has checked it, with its defaults. */
type Settings = { blockedTools: string[]; signature?: string };

export default definePluginEntry({
  id: "my-plugin",
  name: "My Plugin",
  register(api) {
    const { blockedTools, signature } = api.pluginConfig as Settings;

    api.on("before_tool_call", ({ toolName }) => {
      if (blockedTools.includes(toolName)) return { block: true, blockReason: `${toolName} is not allowed here.` };
    });

    if (signature) api.on("message_sending", ({ content }) => ({ content: `${content}\n${signature}` }));
  },
});
