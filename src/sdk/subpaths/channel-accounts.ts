export { listAccountIds, readAccountSettings } from "../channels/account-settings.ts";
