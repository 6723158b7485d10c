export { ErrorBoundary } from '../components/ErrorBoundary'
