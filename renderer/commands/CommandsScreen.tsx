export const CommandsScreen = () => <h1>Commands</h1>
