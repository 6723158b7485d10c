import { lazily } from '../lazily'
import './cards.css'

export const TextEditor = lazily(async () => (await import('./editor/Editor')).Editor)
