// GOING AWAY: the engine's root calls historyHandlers.
export const startHistory = () => ({})
