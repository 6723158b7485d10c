export * from './bot'
export * from './core'
export * from './files'
export * from './run'
