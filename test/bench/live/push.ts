// Pushes 100,000 balls 30 times a second until its parent lets go. Each frame's time is the moment of its push.
import { setTimeout as sleep } from 'node:timers/promises';
import { joinWithMotion, RATE } from './script.ts';

const { room, layer, frames: generate } = await joinWithMotion(process.argv[2], 100_000);
const frames = [...generate(RATE)];
layer.push(frames[0]);
await layer.sent();
process.send('pushing');
let pushed = 0;
for (let due = performance.now(); process.connected; pushed++) {
  layer.push({ ...frames[pushed % RATE], time: Date.now() });
  due = Math.max(due + 1000 / RATE, performance.now());
  await sleep(due - performance.now());
}
await room.close();
console.error(`The script pushed ${pushed} frames and dropped ${layer.dropped}.`);
