import { AgentText } from './AgentText'

type Props = { row: { kind: string; before: number; after: number; pieces: { kind: string; text: string }[] } }

export const DiffLine = ({ row }: Props) => <AgentText text={row.pieces.map(({ text }) => text).join('')} />
