import { defaultKeymap, history, historyKeymap } from '@codemirror/commands'
import { search, searchKeymap } from '@codemirror/search'
import { EditorState } from '@codemirror/state'
import { EditorView, keymap, lineNumbers } from '@codemirror/view'
import { useEffectEvent, useLayoutEffect, useRef } from 'react'
import { leaveOnEscape } from '../../fields'
import { appearance } from './appearance'
import { formOf, fromEditable, toEditable } from './file-form'
import { hiddenCharacters } from './hidden-characters'

type Props = {
  /** The accessible name. It is not drawn. */
  label: string
  value: string
  onChange: (text: string) => void
  autoFocus?: boolean
}

/** The window uses Ctrl+Enter to finish, and Escape to leave a field. */
const KEYS = [
  ...searchKeymap,
  ...historyKeymap,
  ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter' && key !== 'Escape'),
]

function stateOf(label: string, text: string, onChange: (text: string) => void): EditorState {
  const form = formOf(text)
  return EditorState.create({
    doc: toEditable(text, form),
    extensions: [
      // Left to itself, CodeMirror would take a lone CR for a line break too, and write it back as LF.
      EditorState.lineSeparator.of('\n'),
      EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll('\r\n', '\n')),
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      EditorView.updateListener.of(
        ({ docChanged, state }) => docChanged && onChange(fromEditable(state.doc.toString(), form)),
      ),
      EditorView.lineWrapping,
      lineNumbers(),
      history(),
      search({ top: true }),
      keymap.of(KEYS),
      hiddenCharacters,
      appearance,
    ],
  })
}

export function Editor({ label, value, onChange, autoFocus }: Props) {
  const host = useRef<HTMLDivElement>(null)
  const view = useRef<EditorView>(null)
  /** What the editor holds, last, and before it what it reported and `value` may not have caught up with. */
  const reported = useRef<string[]>([])
  const report = useEffectEvent((text: string) => {
    reported.current.push(text)
    onChange(text)
  })

  useLayoutEffect(() => {
    // In a document, CodeMirror adds a <style> element, which the content policy refuses. In a shadow root it adopts
    // a constructed style sheet, which the policy allows.
    const root = host.current!.shadowRoot ?? host.current!.attachShadow({ mode: 'open', delegatesFocus: true })
    const created = (view.current = new EditorView({ parent: root, root }))
    // The host hands the focus to its first focusable element, which has to be the text.
    created.scrollDOM.removeAttribute('tabindex')
    reported.current = []
    return () => created.destroy()
  }, [label])

  useLayoutEffect(() => {
    const known = reported.current.lastIndexOf(value)
    if (known < 0) view.current!.setState(stateOf(label, value, (text) => report(text)))
    reported.current = known < 0 ? [value] : reported.current.slice(known)
  }, [label, value])

  useLayoutEffect(() => {
    if (autoFocus) view.current!.focus()
  }, [autoFocus])

  // Outside the shadow root every event seems to come from this element. `contentEditable` tells the window's
  // shortcuts that it is a field, and `tabIndex` lets a dialog's focus trap find it.
  return <div ref={host} className="text-editor" contentEditable={false} tabIndex={0} onKeyDown={leaveOnEscape} />
}
