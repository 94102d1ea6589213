import { it } from 'vitest';
import { haemProtein } from '../support/jobs/data.ts';
import { createDesk } from '../support/jobs/desk.ts';
import { giveLecture } from '../support/jobs/lecture.ts';

it('gives a lecture: five views, a measurement, a question, a restart, and revision on a phone', async () => {
  const desk = await createDesk();
  const file = await desk.save('haem.cif', haemProtein());
  await giveLecture(desk, { file, iron: 1, nitrogen: 2, distance: '2.000 Å', audience: 8 });
});
