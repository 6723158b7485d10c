export const HistoryScreen = () => <h1>History</h1>
