export { testFold as handler } from '../folds.ts';
