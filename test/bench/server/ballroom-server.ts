import { builtPath } from '../../../server/dist.ts';
import { INTERVAL, type Serve } from './contender.ts';

export const serve: Serve = async ({ rooms }, equalRates) => {
  const { startServer }: typeof import('../../../server/index.ts') = await import(
    builtPath('server/index.js')
  );
  const limits = { motionInterval: equalRates ? INTERVAL : null };
  const server = await startServer({ data: process.env.BENCH_DATA, limits });
  const made = await Promise.all(Array.from({ length: rooms }, () => server.createRoom()));
  return made.map(({ links }) => `${links.edit} ${links.view}`);
};
