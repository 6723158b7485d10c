export const CHAT_SCHEMA = `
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
