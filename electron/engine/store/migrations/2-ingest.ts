export const INGEST_MIGRATION = `
  -- Drafts and resolutions that a relay holds and that are not stored here. With the sightings, they add up to its count.
  -- stranger is the sender of a draft that was left out unchecked; for the others, which are of no use, it is null.
  CREATE TABLE unkept (
    relay INTEGER NOT NULL, id TEXT NOT NULL, created_at INTEGER NOT NULL, stranger TEXT, expires_at INTEGER,
    PRIMARY KEY (relay, id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX left_out ON unkept (stranger) WHERE stranger IS NOT NULL;

  -- Format 1 did not note what it left out, so a relay that had any such draft is read again from the start.
  UPDATE relays SET synced_at = NULL WHERE uncounted IS NULL;
  ALTER TABLE relays DROP COLUMN uncounted;
  ALTER TABLE relays ADD COLUMN outranks_records INTEGER NOT NULL DEFAULT 0;

  -- Format 1 kept them in two places, senders and chat_directory, from which they are moved once the key is there.
  CREATE TABLE profiles (pubkey TEXT PRIMARY KEY, sealed BLOB NOT NULL) STRICT;

  ALTER TABLE rejected ADD COLUMN step TEXT;
`
