export {
  fetchWithRuntimeDispatcher,
  fetchWithRuntimeDispatcher as fetchWithRuntimeDispatcherOrMockedGlobal,
} from "../network/proxy.ts";
