export { trainFold as handler } from '../folds.ts';
