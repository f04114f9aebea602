import { systemEventsTable } from "../agent/system-events.ts";
import { approvalsTable } from "../approvals/store.ts";
import { channelTables, keeperColumns } from "../channels/tables.ts";
import { mediaTable } from "../media/table.ts";
import type { Migration } from "../store/database.ts";
import { recordsTable } from "../store/records.ts";
import { runColumn, sessionTables } from "../store/sessions.ts";

/** The store's schema, step by step. */
export const MIGRATIONS: Migration[] = [
  recordsTable,
  sessionTables,
  approvalsTable,
  systemEventsTable,
  channelTables,
  keeperColumns,
  mediaTable,
  runColumn,
  // New steps go last. A released one never changes.
];
