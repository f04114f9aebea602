import { Type } from "@sinclair/typebox";
import { definePluginEntry } from "openclaw/plugin-sdk/plugin-entry";

export default definePluginEntry({
  id: "my-plugin",
  name: "My Plugin",
  register(api) {
    api.registerTool({
      name: "my_plugin_greet",
      description: "Greet a person by name",
      parameters: Type.Object({ name: Type.String({ description: "Who to greet" }) }),
      async execute(_id, { name }) {
        return { content: [{ type: "text", text: `${api.pluginConfig.greeting}, ${name}!` }] };
      },
    });
  },
});
