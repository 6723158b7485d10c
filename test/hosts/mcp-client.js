import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'

/** The official client, connected to a server that it starts. `call` gives a tool's result, or `{ error }`. */
export async function connectMcp(server, options) {
  const client = new Client({ name: 'test', version: '1' }, options)
  await client.connect(new StdioClientTransport({ stderr: 'ignore', ...server }))
  async function call(name, args = {}) {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: args })
    return isError ? { error: content[0].text } : structuredContent
  }
  return { client, call }
}
