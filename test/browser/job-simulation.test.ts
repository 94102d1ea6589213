import { it } from 'vitest';
import { vortexDump } from '../support/jobs/data.ts';
import { createDesk } from '../support/jobs/desk.ts';
import { showSimulation } from '../support/jobs/simulation.ts';

it('shows a simulation through a tunnel: speed, a slab, a note with a colleague, and a movie', async () => {
  const desk = await createDesk();
  await showSimulation(desk, { file: await desk.save('run.dump', vortexDump(3000, 12)), frames: 12 });
});
