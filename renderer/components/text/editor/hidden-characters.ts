import { StateField, type Text } from '@codemirror/state'
import { Decoration, EditorView, WidgetType, type DecorationSet } from '@codemirror/view'
import { describeHidden, findHidden, HIDDEN_KINDS, type HiddenKind } from '../../../../shared/review/text/hidden'
import { spansMatching } from '../../../../shared/review/text/spans'

class Label extends WidgetType {
  readonly text: string

  constructor(text: string) {
    super()
    this.text = text
  }

  override eq(other: Label): boolean {
    return other.text === this.text
  }

  override toDOM(): HTMLElement {
    return Object.assign(document.createElement('span'), { className: 'cm-hidden', dir: 'ltr', textContent: this.text })
  }
}

/** These are drawn as something already, and stay editable one by one. */
const TINTED: HiddenKind[] = ['blank', 'spacing', 'lookalike']

function decorate(doc: Text): DecorationSet {
  const text = doc.toString()
  const runs = findHidden(text).map((run) => {
    const title = `${describeHidden(run)}: ${HIDDEN_KINDS[run.kind]}`
    const decoration = TINTED.includes(run.kind)
      ? Decoration.mark({ class: 'cm-hidden', attributes: { title } })
      : Decoration.replace({ widget: new Label(describeHidden(run)) })
    return decoration.range(run.start, run.end)
  })
  const returns = spansMatching(text, /\r(?=\n)/g).map(({ start, end }) =>
    Decoration.replace({ widget: new Label('CR') }).range(start, end),
  )
  return Decoration.set([...runs, ...returns], true)
}

export const hiddenCharacters = StateField.define<DecorationSet>({
  create: ({ doc }) => decorate(doc),
  update: (decorations, { docChanged, newDoc }) => (docChanged ? decorate(newDoc) : decorations),
  provide: (field) => EditorView.decorations.from(field),
})
