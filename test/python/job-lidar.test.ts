import { it } from 'vitest';
import { groundAround } from '../support/jobs/data.ts';
import { createDesk } from '../support/jobs/desk.ts';
import { streamLidar } from '../support/jobs/lidar.ts';

it('streams lidar from Python over a survey: a late viewer, a freeze, a measurement, and a kept stretch', async () => {
  const desk = await createDesk();
  const start = [636_500, 849_200, 430];
  await streamLidar(desk, { file: await desk.save('survey.las', groundAround(start)), start, seconds: 1 });
}, 240_000);
