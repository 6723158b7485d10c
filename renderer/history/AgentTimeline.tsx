export const AgentTimeline = ({ agent }: { agent: string }) => <div data-agent={agent} />
