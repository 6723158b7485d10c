export const AgentsScreen = () => null
