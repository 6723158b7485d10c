export { DecisionToasts as UndoToast } from './DecisionToasts'
