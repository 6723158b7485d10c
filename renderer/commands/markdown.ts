import { parser as commonMark } from '@lezer/markdown'

/** No tag here can load or lead anywhere. `number` is a list item's, as it was written. */
export type Markup = string | { tag: Tag; number?: number; children: Markup[] }
type Tag = 'p' | 'strong' | 'em' | 'code' | 'pre' | 'blockquote' | 'ul' | 'ol' | 'li' | 'hr' | 'heading'
type Node = ReturnType<typeof commonMark.parse>['topNode']

/** What these would have matched stays as it was typed. */
const parser = commonMark.configure({
  remove: ['HTMLBlock', 'HTMLTag', 'Entity', 'Escape', 'LinkReference', 'SetextHeading', 'IndentedCode'],
})

const TAGS: Record<string, Tag> = {
  Paragraph: 'p',
  StrongEmphasis: 'strong',
  Emphasis: 'em',
  InlineCode: 'code',
  FencedCode: 'pre',
  Blockquote: 'blockquote',
  BulletList: 'ul',
  OrderedList: 'ol',
  ListItem: 'li',
  HorizontalRule: 'hr',
}
const INLINE = new Set<Tag>(['strong', 'em', 'code'])
const MARKS = new Set(['EmphasisMark', 'CodeMark', 'HeaderMark', 'QuoteMark', 'ListMark'])
/** The space between the children of these is layout, and not text. */
const CONTAINERS = new Set(['Document', 'Blockquote', 'BulletList', 'OrderedList', 'ListItem'])

/** Past this depth the text is shown as typed, so that a thousand nested quotes cannot stall the window. */
const MOST_DEPTH = 12
/** The parser's time grows faster than the length for some texts, so a longer one is not formatted. */
export const MOST_FORMATTED = 8000

function contentOf(node: Node, text: string, depth: number): Markup[] {
  const parts: Markup[] = []
  let at = node.from
  for (let child = node.firstChild; child; child = child.nextSibling) {
    parts.push(text.slice(at, child.from), ...markupOf(child, text, depth + 1))
    at = child.to + Number(child.name === 'HeaderMark' && text[child.to] === ' ')
  }
  parts.push(text.slice(at, node.to))
  const isLayout = (part: Markup): boolean =>
    part === '' || (CONTAINERS.has(node.name) && typeof part === 'string' && /^[ \t\r\n]+$/.test(part))
  return parts.filter((part) => !isLayout(part))
}

function markupOf(node: Node, text: string, depth: number): Markup[] {
  const typed = text.slice(node.from, node.to)
  if (MARKS.has(node.name)) return []
  // A link reads "label (address)", so where it leads is never out of sight.
  if (node.name === 'LinkMark' && node.parent?.name === 'Link' && node.parent.getChild('URL'))
    return [{ '[': '', ']': ' ' }[typed] ?? typed]
  if (node.name === 'Link' && depth <= MOST_DEPTH) return contentOf(node, text, depth)
  const tag = node.name.startsWith('ATXHeading') ? 'heading' : TAGS[node.name]
  if (!tag || (depth > MOST_DEPTH && tag !== 'li')) return [typed]
  if (tag === 'hr') return [{ tag, children: [] }]
  const children = contentOf(node, text, depth)
  if (tag === 'pre' || tag === 'heading') return [{ tag, children: trimmed(children) }]
  const number = tag === 'li' && node.parent?.name === 'OrderedList' ? parseInt(typed, 10) : undefined
  return [{ tag, number, children }]
}

/** Without the blank space that separated the content from its marks. */
function trimmed(parts: Markup[]): Markup[] {
  const isText = (part: Markup): boolean => typeof part !== 'string' || !/^[ \n]*$/.test(part)
  return parts.slice(parts.findIndex(isText), parts.findLastIndex(isText) + 1)
}

/** Emphasis, code, lists, quotes and headings. Only their marks are dropped: every word stays in sight. */
export function parseMarkdown(text: string): Markup[] {
  if (text.length > MOST_FORMATTED) return [{ tag: 'p', children: [text] }]
  return contentOf(parser.parse(text).topNode, text, 0)
}

const wordsOf = (part: Markup): string =>
  typeof part === 'string' ? part : part.children.map(wordsOf).join('') + (INLINE.has(part.tag) ? '' : ' ')

/** A reply on one line and without its marks, for a list. */
export const previewOf = (text: string): string => parseMarkdown(text).map(wordsOf).join('').trimEnd()
