import type { Awaitable, Fields } from "../../core/values.ts";
import type { AnswerStream, ProviderRuntimeModel, StreamContext, StreamFn, StreamOptions } from "./types.ts";

export interface StreamCall {
  model: ProviderRuntimeModel;
  context?: StreamContext;
  options?: StreamOptions;
}

/** What a wrapper wraps when it is given nothing: a request in the model's protocol, with the key in its options. */
export const plainStream: StreamFn = async (...args) => (await import("./direct.ts")).streamSimple(...args);

/** Calls `inner`, and lets `patch` change the request's body before any outer wrapper sees it. */
export function streamWithPayloadPatch(
  inner: StreamFn,
  model: ProviderRuntimeModel,
  context: StreamContext | undefined,
  options: StreamOptions | undefined,
  patch: (payload: Fields) => void,
): Awaitable<AnswerStream> {
  const onPayload = (payload: Fields): unknown => {
    patch(payload);
    return options?.onPayload?.(payload, model);
  };
  return inner(model, context, { ...options, onPayload });
}

export function createPayloadPatchStreamWrapper(
  inner: StreamFn = plainStream,
  patch: (call: StreamCall & { payload: Fields }) => void,
  { shouldPatch }: { shouldPatch?(call: StreamCall): boolean } = {},
): StreamFn {
  return (model, context, options) => {
    const call = { model, context, options };
    if (shouldPatch && !shouldPatch(call)) return inner(model, context, options);
    return streamWithPayloadPatch(inner, model, context, options, (payload) => patch({ ...call, payload }));
  };
}

/** Wraps `inner` in each wrapper in turn, so that the last one is the outermost. */
export function composeProviderStreamWrappers(
  inner: StreamFn | undefined,
  ...wrappers: (((wrapped: StreamFn | undefined) => StreamFn | undefined) | false | null | undefined)[]
): StreamFn | undefined {
  let stream = inner;
  for (const wrap of wrappers) if (wrap) stream = wrap(stream);
  return stream;
}
