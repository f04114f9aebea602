import type { Fields } from "../core/values.ts";
import type { Asker } from "../host/plugin-calls.ts";
import { needsKey } from "../models/choose.ts";
import { resolveKey } from "../models/keys.ts";
import { ownerOf } from "../models/provider.ts";
import { providersInConfig } from "../models/settings.ts";
import { askOwner, type Wishes } from "./owners.ts";
import type { DrawingRequest, EmbeddingRequest, OwnerCall, SpeechRequest, UnderstandingRequest } from "./providers.ts";
import * as requests from "./requests.ts";
import { askVisionModel } from "./stand-ins.ts";

export const speak = ({ host }: Asker, request: SpeechRequest & Wishes) => requests.speak(host, request);

export const listVoices = ({ host }: Asker, wishes: Wishes) =>
  askOwner(host, "speech", wishes, async (speaker, call) => ({ voices: await speaker.listVoices(call) }));

export const understand = ({ host }: Asker, kind: requests.UnderstoodKind, request: UnderstandingRequest & Wishes) =>
  requests.understand(host, kind, request);

export const maxBytesToUnderstand = async ({ host }: Asker, kind: requests.UnderstoodKind) =>
  requests.maxBytesToUnderstand(host, kind);

export const lookWithModel = ({ host }: Asker, model: string, request: UnderstandingRequest & OwnerCall) =>
  askVisionModel(host, model, request);

export const draw = ({ host }: Asker, request: DrawingRequest & Wishes) => requests.draw(host, request);

export const searchWeb = ({ host }: Asker, args: Fields, wishes: Wishes) => requests.searchWeb(host, args, wishes);

export const embeddingModel = ({ host }: Asker) => requests.embeddingModel(host);

export const embed = ({ host }: Asker, request: EmbeddingRequest & Wishes) => requests.embed(host, request);

export interface VendorAccess {
  needsKey: boolean;
  apiKey?: string;
  mode?: string;
  source?: string;
  baseUrl?: string;
  headers?: Record<string, string>;
}

/** What the user has set up for a model provider, which its vendor's other capabilities use too. */
export async function accessTo({ host, scope }: Asker, providerId: string, onlyIfOwn = false): Promise<VendorAccess> {
  if (onlyIfOwn && ownerOf(host, providerId)?.scope.id !== scope.id) return { needsKey: false };
  const { apiKey, mode, source } = (await resolveKey(host, providerId)) ?? {};
  const { baseUrl, headers } = providersInConfig(host.config.current).get(providerId.toLowerCase()) ?? {};
  return { needsKey: needsKey(host, providerId), apiKey, mode, source, baseUrl, headers };
}
