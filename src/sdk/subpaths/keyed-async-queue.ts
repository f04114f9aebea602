export { KeyedQueue as KeyedAsyncQueue } from "../../core/keyed-queue.ts";
export { enqueueKeyedTask } from "../values/waiting.ts";
