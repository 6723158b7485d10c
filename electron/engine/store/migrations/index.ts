import { FIRST_SCHEMA } from './1-first'
import { CONTROL_MIGRATION } from './2-control'
import { HISTORY_MIGRATION } from './2-history'
import { INGEST_MIGRATION } from './2-ingest'

/** A released migration is never edited: add the next one, with a test that opens a file of the format before. */
export const MIGRATIONS = [FIRST_SCHEMA, CONTROL_MIGRATION + HISTORY_MIGRATION + INGEST_MIGRATION]
