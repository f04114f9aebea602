import type { Migration } from "../store/database.ts";

/** Files that another gateway may need, by their path on the machine that had them first. */
export const mediaTable: Migration = {
  name: "media-1",
  statements: () => `
    CREATE TABLE media (path TEXT PRIMARY KEY, bytes BYTEA NOT NULL, created_at BIGINT NOT NULL);
    CREATE INDEX media_by_age ON media (created_at)`,
};
