import * as v from "valibot";
import { section, setting } from "../config/setting.ts";

/** An `@` in the path or fragment means that a password's `/` or `#` was taken for the end of the host. */
export function isPostgresUrl(text: string): boolean {
  const url = /^postgres(ql)?:\/\//i.test(text) && URL.parse(text);
  return url ? !`${url.pathname}${url.hash}`.includes("@") : false;
}

export const URL_FORM = "postgres://USER:PASSWORD@HOST/DATABASE, with any / ? # in the password written %2F %3F %23";

export const storageUrl = setting(
  "storage.url",
  v.optional(v.pipe(v.string(), v.trim(), v.check(isPostgresUrl, `must look like ${URL_FORM}`))),
);

const days = v.pipe(v.number(), v.gtValue(0));

/** What people wrote is kept for good unless the operator says otherwise. */
export const retentionSettings = setting(
  "storage.retention",
  section({
    messageIdDays: v.optional(days, 7),
    undeliveredDays: v.optional(days),
    endedSessionDays: v.optional(days),
    mediaDays: v.optional(days),
  }),
);

export const STORAGE_SETTINGS = [storageUrl, retentionSettings];
