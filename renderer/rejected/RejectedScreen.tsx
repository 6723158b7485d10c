export const RejectedScreen = () => null
