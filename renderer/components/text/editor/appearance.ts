import { defineLanguageFacet, HighlightStyle, Language, syntaxHighlighting } from '@codemirror/language'
import { EditorView } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import { parser } from '@lezer/markdown'

const colours = HighlightStyle.define([
  { tag: tags.heading, fontWeight: '700', color: 'var(--accent-text)' },
  { tag: tags.strong, fontWeight: '700' },
  { tag: tags.emphasis, fontStyle: 'italic' },
  { tag: [tags.link, tags.url], color: 'var(--accent-text)' },
  { tag: tags.monospace, color: 'var(--success-text)' },
  { tag: [tags.processingInstruction, tags.quote, tags.contentSeparator], color: 'var(--text-muted)' },
])

const control = {
  margin: '2px 4px 2px 0',
  padding: '3px 8px',
  border: '1px solid var(--border-strong)',
  borderRadius: 'var(--radius-control)',
  background: 'var(--surface)',
  color: 'var(--text)',
  font: 'inherit',
}

const theme = EditorView.theme({
  '&': { minHeight: 'inherit', maxHeight: 'inherit', color: 'var(--text)', background: 'var(--surface)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { flexGrow: '1', font: 'var(--text-small) / 21px var(--font-mono)', fontVariantLigatures: 'none' },
  '.cm-content': { caretColor: 'var(--text)' },
  '.cm-line': { padding: '0 12px' },
  '.cm-gutters': { border: 'none', background: 'var(--surface)', color: 'var(--text-muted)' },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: '34px', padding: '0 8px' },
  '.cm-hidden': {
    borderRadius: '3px',
    outline: '1px solid',
    background: 'var(--warning-soft)',
    color: 'var(--warning-text)',
  },
  '.cm-panels': { borderColor: 'var(--border)', background: 'var(--surface-sunken)', color: 'var(--text)' },
  '.cm-panel.cm-search': { padding: '4px 28px 4px 8px', fontSize: 'var(--text-small)' },
  '.cm-panel.cm-search label': { fontSize: 'inherit' },
  '.cm-panel.cm-search [name=close]': { top: '4px', padding: '0 6px', color: 'inherit', fontSize: '18px' },
  '.cm-textfield, .cm-button, .cm-button:active': control,
  '.cm-searchMatch': { background: 'var(--warning-soft)' },
  '.cm-searchMatch-selected': { outline: '1px solid var(--warning-text)' },
})

export const appearance = [
  new Language(defineLanguageFacet(), parser, [], 'markdown'),
  syntaxHighlighting(colours),
  theme,
]
