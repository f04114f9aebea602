export { listAccountIds, readAccountSettings, warnOfUnreadSettings } from "../channels/account-settings.ts";
