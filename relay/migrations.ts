// `postings` repeats what a filter tests, so that paging and counting never touch the large rows of `events`.
// A term's name comes last in its key: a key that is both author and recipient then costs a commit one page, not two.
export const MIGRATIONS = [
  `CREATE TABLE events (
     seq INTEGER PRIMARY KEY AUTOINCREMENT, id BLOB NOT NULL UNIQUE, kind INTEGER NOT NULL, created_at INTEGER NOT NULL,
     is_public INTEGER NOT NULL, hidden_at INTEGER, address TEXT, json TEXT NOT NULL
   ) STRICT;
   CREATE UNIQUE INDEX events_by_address ON events (address) WHERE address IS NOT NULL;
   CREATE INDEX events_by_hiding ON events (hidden_at) WHERE hidden_at IS NOT NULL;
   CREATE TABLE postings (
     value TEXT, name TEXT, kind INTEGER, created_at INTEGER, id BLOB, seq INTEGER NOT NULL,
     is_public INTEGER NOT NULL, hidden_at INTEGER, PRIMARY KEY (value, kind, created_at DESC, id, name)
   ) STRICT, WITHOUT ROWID;
   CREATE TABLE tombstones (target TEXT PRIMARY KEY, up_to INTEGER NOT NULL) STRICT, WITHOUT ROWID;
   CREATE TABLE owners (agent TEXT PRIMARY KEY, owner TEXT NOT NULL) STRICT, WITHOUT ROWID`,
  `CREATE TABLE revocations (agent TEXT, revoker TEXT, PRIMARY KEY (agent, revoker)) STRICT, WITHOUT ROWID;
   CREATE TABLE charges (seq INTEGER PRIMARY KEY, sender TEXT NOT NULL, bytes INTEGER NOT NULL) STRICT;
   CREATE TABLE usage (sender TEXT PRIMARY KEY, bytes INTEGER NOT NULL) STRICT, WITHOUT ROWID;
   CREATE TRIGGER charge AFTER INSERT ON charges BEGIN
     INSERT INTO usage VALUES (new.sender, new.bytes) ON CONFLICT DO UPDATE SET bytes = bytes + new.bytes;
   END;
   CREATE TRIGGER refund AFTER DELETE ON events BEGIN
     UPDATE usage SET bytes = usage.bytes - charges.bytes FROM charges
       WHERE charges.seq = old.seq AND usage.sender = charges.sender;
     DELETE FROM charges WHERE seq = old.seq;
   END`,
]
