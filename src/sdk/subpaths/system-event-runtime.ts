export { enqueueSystemEvent, enqueueSystemEvent as enqueueRoutedSystemEvent } from "../agent/wake.ts";
