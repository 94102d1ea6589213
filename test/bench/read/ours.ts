import { builtPath } from '../../../server/dist.ts';
import type { Read } from './run.ts';

const { fileSource, readFrames } = await import(builtPath('server/formats/index.js'));

export const read: Read = async (path) => {
  const frames = [];
  for await (const { frame } of readFrames(fileSource(path))) frames.push(frame);
  return frames.map(({ x, y, z }) => [x, y, z]);
};
