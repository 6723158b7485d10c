export * from '../components/sync-summary'
