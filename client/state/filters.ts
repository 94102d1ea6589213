export { filtersOf } from './restyle.ts';
