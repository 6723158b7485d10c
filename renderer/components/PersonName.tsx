export { PersonName } from './text/PersonName'
