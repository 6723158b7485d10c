import type { EngineSignals } from '../../../shared/api/engine'
import { counted } from '../../../shared/protocol/base/text'

const NAME_LIMIT = 40

/** One line, with nothing in it that could hide or reorder the text around it. */
function plainName(name: string): string {
  const characters = [
    ...name
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .replace(/(?![\u200c\u200d])\p{Cf}/gu, '')
      .trim(),
  ]
  return characters.slice(0, NAME_LIMIT).join('') + (characters.length > NAME_LIMIT ? '…' : '')
}

export function arrivalText({ count, names }: EngineSignals['arrivals']): { title: string; body: string } {
  const distinct = [...new Set(names.map(plainName))].filter((name) => name !== '')
  const lead = count > names.length ? 'The latest are about' : 'About'
  const about = distinct.length > 0 ? `${lead} ${distinct.join(', ')}` : ''
  return { title: `${counted(count, 'new draft')} to review`, body: about }
}

/** Linux notification servers read a body as markup. */
export const escapeMarkup = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
