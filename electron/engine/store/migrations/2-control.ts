export const CONTROL_MIGRATION = `
  ALTER TABLE drafts ADD COLUMN arrived_at_ms INTEGER;
  UPDATE drafts SET arrived_at_ms = unixepoch() * 1000 WHERE created_at > unixepoch();
  CREATE INDEX drafts_by_agent ON drafts (agent, created_at);
  CREATE INDEX resolutions_by_subject ON resolutions (subject) WHERE subject IS NOT NULL;

  -- Settings are folded afresh from the signed events, now with their order and their gaps.
  DROP TABLE configurations;
  DROP TABLE unfolded;
  CREATE TABLE settings (agent TEXT PRIMARY KEY, sealed BLOB NOT NULL) STRICT;
  CREATE TABLE unfolded (
    at INTEGER NOT NULL, draft_id TEXT NOT NULL, agent TEXT NOT NULL, PRIMARY KEY (at, draft_id, agent)
  ) STRICT, WITHOUT ROWID;
  INSERT OR IGNORE INTO unfolded SELECT created_at, draft_id, agent FROM resolutions WHERE status = 'accepted';

  -- The standing acceptances that are folded in. agent is who was answered, and subject is who was changed.
  -- id differs from draft_id for a request that was passed on. text_key finds a prompt or file by its hash.
  -- seq is that of the draft's first stored resolution. Under a random id, each new row would rewrite another page.
  CREATE TABLE acceptances (
    seq INTEGER PRIMARY KEY, draft_id TEXT NOT NULL, agent TEXT NOT NULL, subject TEXT NOT NULL, id TEXT NOT NULL,
    position INTEGER NOT NULL, decided_at_ms INTEGER NOT NULL, at INTEGER NOT NULL, is_readable INTEGER NOT NULL,
    text_key TEXT
  ) STRICT;
  CREATE INDEX acceptances_in_order ON acceptances (subject, position, decided_at_ms, id);

  -- A decision need not answer a draft any more.
  ALTER TABLE decisions RENAME COLUMN draft_id TO id;

  -- The owner's standing note for each d tag, with its signed event, and the relays that hold it.
  CREATE TABLE notes (slot TEXT PRIMARY KEY, sealed BLOB NOT NULL) STRICT;
  CREATE TABLE note_holders (url TEXT NOT NULL, slot TEXT NOT NULL, PRIMARY KEY (url, slot)) STRICT, WITHOUT ROWID;

  -- Each agent's latest report, with the relays that it has reported on.
  CREATE TABLE reports (agent TEXT PRIMARY KEY, sealed BLOB NOT NULL) STRICT;
  -- The secret keys of agents that have not reported yet.
  CREATE TABLE invites (agent TEXT PRIMARY KEY, sealed BLOB NOT NULL) STRICT;
  -- Edits, comments and reasons that the owner has not sent.
  CREATE TABLE unsent_work (id TEXT PRIMARY KEY, sealed BLOB NOT NULL) STRICT;

  -- The queue's rows, from a clean close until the next launch.
  CREATE TABLE last_queue (build TEXT PRIMARY KEY, sealed BLOB NOT NULL) STRICT;
`
