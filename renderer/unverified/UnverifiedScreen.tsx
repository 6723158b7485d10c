export const UnverifiedScreen = () => null
