import type { Feature } from '../engine/context'
import type { HistoryEngineCalls } from './contract'

export const startHistory: Feature<HistoryEngineCalls> = () => ({}) as never
