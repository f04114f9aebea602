import type { Understander } from "../../../capabilities/providers.ts";
import type { MediaUnderstandingCapability, MediaUnderstandingProvider } from "../../../sdk/capabilities/types.ts";
import type { PluginLink } from "../../link.ts";
import { accessOf, asBuffer, namesOf, surroundingsOf } from "./access.ts";

const METHODS = { image: "describeImage", audio: "transcribeAudio", video: "describeVideo" } as const;

export function kindsOf(provider: MediaUnderstandingProvider): MediaUnderstandingCapability[] {
  return (["image", "audio", "video"] as const).filter(
    (kind) => provider[METHODS[kind]] || (kind === "image" && provider.capabilities?.includes(kind)),
  );
}

export function understanderOf(
  link: PluginLink,
  provider: MediaUnderstandingProvider,
  kind: MediaUnderstandingCapability,
  accountOf = () => accessOf(link, provider.id),
): Understander {
  const method = provider[METHODS[kind]];
  return {
    ...namesOf("registerMediaUnderstandingProvider", provider),
    isConfigured: async () => Boolean(method ?? provider.defaultModels?.[kind]) && (await accountOf()).isReady,
    async understand(request) {
      const { contentType: mime, model = provider.defaultModels?.[kind], ...rest } = request;
      if (!method) {
        if (!model) throw new Error("It has no default model. Name one in tools.media.image.models.");
        return link.host.capabilities.lookWithModel(`${provider.id}/${model}`, request);
      }
      // Transcription services tell the format by the file's extension.
      const { extensionOfMime } = await import("../../../media/mime.ts");
      const file = { buffer: asBuffer(rest.buffer), mime, fileName: `${kind}${extensionOfMime(mime) ?? ""}` };
      const { access } = await accountOf();
      return method.call(provider, {
        ...rest,
        ...file,
        ...access,
        ...surroundingsOf(link),
        provider: provider.id,
        model,
      });
    },
  };
}
