export const AgentCommands = (_: { agent: string }) => null
