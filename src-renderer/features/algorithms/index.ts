export { AlgorithmsPage } from './AlgorithmsPage';
