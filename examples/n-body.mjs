// Two star clusters fall through each other, live. Select stars in the page and they are kicked outwards.
//
//   node examples/n-body.mjs 'EDIT-LINK' [STEPS]
import { setTimeout as sleep } from 'node:timers/promises';
import { joinRoom } from 'ballroom/sdk';

const [link = process.env.BALLROOM_LINK, steps = Infinity] = process.argv.slice(2);
const COUNT = 1200;
const TIME_STEP = 0.02;
const SOFTENING = 0.01;

const positions = new Float32Array(3 * COUNT);
const velocities = new Float32Array(3 * COUNT);
const gaussian = () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());

for (let star = 0; star < COUNT; star++) {
  const side = star % 2 === 0 ? 1 : -1;
  const place = [1.5 * side, 0.4 * side, 0].map((centre) => centre + 0.35 * gaussian());
  const motion = [-0.15 * side, 0.1 * side, 0].map((drift) => drift + 0.33 * gaussian());
  positions.set(place, 3 * star);
  velocities.set(motion, 3 * star);
}

function advance() {
  for (let one = 0; one < positions.length; one += 3) {
    for (let other = 0; other < one; other += 3) {
      const x = positions[other] - positions[one];
      const y = positions[other + 1] - positions[one + 1];
      const z = positions[other + 2] - positions[one + 2];
      const squared = x * x + y * y + z * z + SOFTENING;
      const pull = TIME_STEP / (COUNT * squared * Math.sqrt(squared));
      velocities[one] += pull * x;
      velocities[one + 1] += pull * y;
      velocities[one + 2] += pull * z;
      velocities[other] -= pull * x;
      velocities[other + 1] -= pull * y;
      velocities[other + 2] -= pull * z;
    }
  }
  for (let at = 0; at < positions.length; at++) positions[at] += TIME_STEP * velocities[at];
}

const room = await joinRoom(link);
const stars = room.layer('stars');
await stars.style({
  colour: { by: 'value', column: 'speed', map: 'plasma', range: [0, 1.6] },
  size: { by: 'fixed', radius: 0.02 },
});

room.onSelection(({ author, layer, ids }) => {
  if (layer !== stars.name || ids.length === 0) return;
  console.log(`${author.name} kicked ${ids.length} stars.`);
  for (const star of ids) for (const axis of [0, 1, 2]) velocities[3 * star + axis] *= 2;
});

let running = true;
process.once('SIGINT', () => {
  running = false;
});
for (let step = 0; running && step < Number(steps); step++) {
  const pause = sleep(1000 / 30);
  advance();
  stars.push({ positions, velocities, time: step * TIME_STEP });
  await pause;
}
await room.close();
console.log(`The last frame is stored. ${stars.dropped} frames were dropped on the way.`);
