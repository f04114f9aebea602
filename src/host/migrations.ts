import { systemEventsTable } from "../agent/system-events.ts";
import type { Migration } from "../store/database.ts";
import { recordsTable } from "../store/records.ts";
import { sessionTables } from "../store/sessions.ts";

/** The store's schema, step by step. */
export const MIGRATIONS: Migration[] = [
  recordsTable,
  sessionTables,
  systemEventsTable,
  // New steps go last. A released one never changes.
];
