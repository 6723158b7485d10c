/** Columns named `sealed…` are encrypted by the vault. Times are Unix seconds. */
const DRAFTS_SCHEMA = `
  -- Signed drafts, resolutions and deletions that passed every check, as JSON. Payloads stay encrypted.
  CREATE TABLE events (seq INTEGER PRIMARY KEY, json TEXT NOT NULL) STRICT;

  -- state leaves expiry out, so that a wrong clock cannot withdraw a draft for good.
  -- request_key is a hash of the sender and requestId; null for a draft that was resolved when it arrived.
  CREATE TABLE drafts (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, agent TEXT NOT NULL, created_at INTEGER NOT NULL,
    request_key TEXT, expires_at INTEGER, state TEXT NOT NULL, notified INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX unresolved_drafts ON drafts (state, request_key) WHERE state != 'resolved';

  -- subject is the agent that an acceptance changes.
  CREATE TABLE resolutions (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL, draft_id TEXT NOT NULL, agent TEXT NOT NULL,
    created_at INTEGER NOT NULL, request_key TEXT NOT NULL, status TEXT NOT NULL, subject TEXT
  ) STRICT;
  CREATE INDEX resolutions_by_draft ON resolutions (draft_id);
  CREATE INDEX resolutions_by_request ON resolutions (request_key);

  -- target is an event id, or the address of a Buzz record.
  CREATE TABLE deletions (
    target TEXT NOT NULL, id TEXT NOT NULL, author TEXT NOT NULL, created_at INTEGER NOT NULL, seq INTEGER NOT NULL,
    PRIMARY KEY (target, id)
  ) STRICT, WITHOUT ROWID;

  -- synced_at is in the relay's time. uncounted is how many more events the relay counts than it has sightings.
  CREATE TABLE relays (id INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE, synced_at INTEGER, uncounted INTEGER) STRICT;
  CREATE TABLE sightings (relay INTEGER NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (relay, seq)) STRICT, WITHOUT ROWID;

  CREATE TABLE senders (pubkey TEXT PRIMARY KEY, sealed BLOB NOT NULL) STRICT;
  CREATE TABLE channels (id TEXT PRIMARY KEY, name TEXT NOT NULL, created_at INTEGER NOT NULL) STRICT;

  -- Every version of the owner's Buzz records that this computer has seen.
  CREATE TABLE records (
    id TEXT PRIMARY KEY, address TEXT NOT NULL, created_at INTEGER NOT NULL, sealed BLOB NOT NULL
  ) STRICT;
  CREATE INDEX records_by_address ON records (address, created_at DESC, id);
  CREATE TABLE record_holders (id TEXT NOT NULL, relay INTEGER NOT NULL, PRIMARY KEY (id, relay)) STRICT, WITHOUT ROWID;

  -- Each agent's accepted drafts folded together, and the accepted drafts that are still to be folded in.
  CREATE TABLE configurations (agent TEXT PRIMARY KEY, sealed BLOB NOT NULL) STRICT;
  CREATE TABLE unfolded (draft_seq INTEGER PRIMARY KEY) STRICT;

  CREATE TABLE rejected (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL, cause TEXT NOT NULL, kind INTEGER, sender TEXT,
    created_at INTEGER NOT NULL, relay TEXT, UNIQUE (id, cause)
  ) STRICT;

  CREATE TABLE decisions (draft_id TEXT PRIMARY KEY, sealed BLOB NOT NULL) STRICT;
`

const CHAT_SCHEMA = `
  -- The conversations that the owner added or wrote in.
  CREATE TABLE chat_conversations (id TEXT PRIMARY KEY, sealed BLOB NOT NULL) STRICT;

  CREATE TABLE chat_messages (
    id TEXT NOT NULL, conversation TEXT NOT NULL, at_ms INTEGER NOT NULL, state TEXT NOT NULL,
    unread INTEGER NOT NULL, sealed BLOB NOT NULL, PRIMARY KEY (id, conversation)
  ) STRICT;
  CREATE INDEX chat_messages_in_order ON chat_messages (conversation, at_ms, unread, state);

  -- Gift wraps that need no second opening. kept is 0 for one from somebody with no conversation here.
  CREATE TABLE chat_wraps (id TEXT PRIMARY KEY, kept INTEGER NOT NULL) STRICT, WITHOUT ROWID;
  CREATE TABLE chat_cursors (feed TEXT NOT NULL, relay TEXT NOT NULL, synced_at INTEGER NOT NULL, PRIMARY KEY (feed, relay)) STRICT;

  -- Public events: profiles, inbox lists and manifests. previous is the last content that differed.
  CREATE TABLE chat_directory (
    pubkey TEXT NOT NULL, kind INTEGER NOT NULL, json TEXT NOT NULL, changed_at INTEGER NOT NULL, previous TEXT,
    PRIMARY KEY (pubkey, kind)
  ) STRICT;

  CREATE TABLE chat_settings (name TEXT PRIMARY KEY, sealed BLOB NOT NULL) STRICT;
`

export const FIRST_SCHEMA = DRAFTS_SCHEMA + CHAT_SCHEMA
