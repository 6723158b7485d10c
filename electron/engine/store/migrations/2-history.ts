export const HISTORY_MIGRATION = `
  -- An archive that is being imported, in blocks of whole lines. Its events stay encrypted, as in the file.
  CREATE TABLE import_blocks (number INTEGER PRIMARY KEY, lines BLOB NOT NULL) STRICT;
  -- Has its one row from when the whole file was found intact until all of its events are stored.
  CREATE TABLE import_begun (blocks INTEGER NOT NULL) STRICT;
`
