export { KeyedQueue as KeyedAsyncQueue } from "../../core/keyed-queue.ts";
