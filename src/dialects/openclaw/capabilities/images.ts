import type { Painter } from "../../../capabilities/providers.ts";
import type { ImageGenerationProvider } from "../../../sdk/capabilities/types.ts";
import type { PluginLink } from "../../link.ts";
import { accessOf, asBuffer, namesOf, surroundingsOf } from "./access.ts";

export function painterOf(link: PluginLink, provider: ImageGenerationProvider): Painter {
  return {
    ...namesOf("registerImageGenerationProvider", provider, "generateImage", "generate"),
    async isConfigured() {
      const { access, isReady } = await accessOf(link, provider.id);
      return provider.isConfigured?.({ ...surroundingsOf(link), ...access }) ?? isReady;
    },
    async generate({ model = provider.defaultModel, ...request }) {
      if (request.inputImages?.length && provider.capabilities?.edit?.enabled === false) {
        throw new Error("It makes new pictures, and cannot change one.");
      }
      const { access } = await accessOf(link, provider.id);
      const full = { ...request, ...access, ...surroundingsOf(link), provider: provider.id, model };
      const result = await (provider.generateImage ?? provider.generate)?.call(provider, full);
      const images = (result?.images ?? []).map((image) => ({ ...image, buffer: asBuffer(image.buffer) }));
      return { images, model: result?.model ?? model };
    },
  };
}
