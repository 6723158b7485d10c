import { McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { version } from '../../../package.json'
import { withAgent, type AgentFlags } from '../../common/agent'
import { printLine } from '../../common/output'
import { addTools } from './tools'

const INSTRUCTIONS =
  'Your owner reviews and signs every lasting change to your instructions: your system prompt, your model, and ' +
  'watched files such as AGENTS.md, CLAUDE.md, skills and memory. To change one, call propose_change rather than ' +
  'editing the file, since a direct edit is undone until it is accepted. Then carry on with your task. A person ' +
  'decides, which can take hours.'

/** Serves until the host closes standard input. The first message picks the revision of MCP. */
export const serveMcp = (flags: AgentFlags): Promise<number> =>
  withAgent(flags, async (agent) => {
    const newServer = (): McpServer => {
      const server = new McpServer({ name: 'countersign', version }, { instructions: INSTRUCTIONS })
      addTools(server, agent)
      return server
    }
    const serving = serveStdio(newServer, { onerror: ({ message }) => printLine(message, process.stderr) })
    await new Promise((resolve) => process.stdin.once('end', resolve).once('close', resolve))
    await serving.close()
    return 0
  })
