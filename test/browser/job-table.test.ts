import { it } from 'vitest';
import { cellTable } from '../support/jobs/data.ts';
import { createDesk } from '../support/jobs/desk.ts';
import { exploreTable } from '../support/jobs/table.ts';

it('explores a table of 70 classes: other columns, a search, a lasso, and the ids of the outliers', async () => {
  const desk = await createDesk();
  await exploreTable(desk, { file: await desk.save('cells.csv', cellTable(5000)), rows: 5000 });
});
