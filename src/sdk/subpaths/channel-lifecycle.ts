export { createAccountStatusSink, runPassiveAccountLifecycle, waitUntilAbort } from "../channels/lifecycle.ts";
