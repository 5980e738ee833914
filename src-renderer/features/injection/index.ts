export { InjectionPage } from './InjectionPage';
