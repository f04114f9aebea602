import * as v from "valibot";
import { section, setting } from "../config/setting.ts";

export const isPostgresUrl = (text: string): boolean => /^postgres(ql)?:\/\//i.test(text) && URL.canParse(text);

export const storageUrl = setting(
  "storage.url",
  v.optional(
    v.pipe(v.string(), v.trim(), v.check(isPostgresUrl, "must look like postgres://USER:PASSWORD@HOST/DATABASE")),
  ),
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
