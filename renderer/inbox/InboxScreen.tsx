export const InboxScreen = () => null
