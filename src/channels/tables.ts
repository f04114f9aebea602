import type { Migration } from "../store/database.ts";

export const channelTables: Migration = {
  name: "channels-1",
  statements: ({ serialKey }) => `
    CREATE TABLE inbox (
      id ${serialKey},
      fingerprint TEXT UNIQUE,
      lane TEXT NOT NULL,
      state TEXT NOT NULL,
      body TEXT NOT NULL,
      attempts INTEGER NOT NULL DEFAULT 0,
      error TEXT,
      created_at BIGINT NOT NULL
    );
    CREATE INDEX inbox_open ON inbox (lane, id) WHERE state IN ('waiting', 'running', 'acted');
    CREATE INDEX inbox_interrupted ON inbox (id) WHERE state = 'interrupted';
    CREATE TABLE outbox (
      id ${serialKey},
      delivery_id TEXT NOT NULL,
      lane TEXT NOT NULL,
      state TEXT NOT NULL,
      body TEXT NOT NULL,
      attempts INTEGER NOT NULL DEFAULT 0,
      error TEXT,
      due_at BIGINT NOT NULL DEFAULT 0,
      created_at BIGINT NOT NULL
    );
    CREATE INDEX outbox_open ON outbox (lane, id) WHERE state IN ('waiting', 'sending');
    CREATE TABLE pairing (
      channel TEXT NOT NULL,
      account_id TEXT NOT NULL,
      sender_id TEXT NOT NULL,
      code TEXT,
      name TEXT,
      created_at BIGINT NOT NULL,
      PRIMARY KEY (channel, account_id, sender_id)
    );
    CREATE INDEX pairing_pending ON pairing (channel, code) WHERE code IS NOT NULL`,
};

/** A row's keeper is the gateway that has its callback, or its send, in hand. Others leave the row to it while it lives. */
export const keeperColumns: Migration = {
  name: "channels-2",
  statements: () => "ALTER TABLE inbox ADD COLUMN keeper TEXT; ALTER TABLE outbox ADD COLUMN keeper TEXT",
};
