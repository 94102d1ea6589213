// Runs in the page before its own scripts, and notes each input and each picture.
import type { BallBatch, DrawLayer, DrawScene } from '#shared/raster/drawable';

/** What the picture at rest holds. */
export interface Facts {
  shown: number;
  /** Different colours. */
  hues: number;
  /** Balls in the viewer's magenta. */
  tinted: number;
  sticks: number;
  frame: number;
  /** Balls in the document's selections. */
  selected: number;
}

/** Times are on the machine's clock, in milliseconds. */
export interface Outcome extends Facts {
  actedAt: number;
  /** Of the first picture in which every ball that is drawn looks as it does at rest. */
  shownAt: number;
  /** Of the first such picture with all the balls and sticks. */
  wholeAt: number;
  /** Of the frame after the last change of a chart's caption, which changes with its bars. */
  chartedAt: number;
  /** The longest that input would have waited, from `act` to the picture at rest. */
  longestPause: number;
}

const POLL_MILLISECONDS = 30;
const PATIENCE = 60_000;

const now = (): number => performance.timeOrigin + performance.now();
/** A picture names its camera, so each call to `show` gets a camera of its own. */
const scenes = new WeakMap<object, DrawScene>();
const labelled = new WeakSet<DrawScene>();
let pictures: { time: number; drawn: number; layer: DrawLayer }[] = [];
let before: DrawLayer | undefined;
let actedAt = performance.timeOrigin;
let cardAt = 0;
let chartedAt = 0;
let labelledAt = 0;
let longestPause = 0;
let pulse: ReturnType<typeof setInterval> | undefined;

function watch({ renderer }): void {
  const { show } = renderer;
  let last = {};
  renderer.show = (scene, camera, viewport) => {
    if (last.scene !== scene || last.camera !== camera) last = { scene, camera, own: { ...camera } };
    scenes.set(last.own, scene);
    if (ballroom.scene.labels.length > 0) labelled.add(scene);
    show(scene, last.own, viewport);
  };
  renderer.onPicture(({ camera, drawn }) => {
    if (drawn > 0) pictures.push({ time: now(), drawn, layer: scenes.get(camera).layers[0] });
    if (labelled.has(scenes.get(camera))) labelledAt ||= now();
  });
}

function looksAlike(a: BallBatch, b: BallBatch | undefined): boolean {
  return (['positions', 'colours'] as const).every(
    (name) => b && (a[name] === b[name] || a[name].every((value, at) => value === b[name][at])),
  );
}

function countSticks({ sticks }: DrawLayer): number {
  return sticks.reduce((sum, { colours }) => sum + colours.length / 2, 0);
}

function factsOf(layer: DrawLayer): Facts {
  const hues = new Set<number>();
  let [shown, tinted] = [0, 0];
  for (const { colours } of layer.balls) {
    for (const colour of colours) {
      hues.add(colour & 0xffffff);
      if (colour >>> 24) shown++;
      if ((colour & 0xc0e0c0) === 0xc000c0) tinted++;
    }
  }
  const selected = Object.values(ballroom.document.peek().selections).reduce(
    (sum, one) => sum + one.count,
    0,
  );
  const frame = ballroom.scene.layers[0].frameIndex;
  return { shown, hues: hues.size, tinted, sticks: countSticks(layer), frame, selected };
}

async function until(condition: () => unknown): Promise<void> {
  for (const deadline = now() + PATIENCE; !condition(); ) {
    if (now() > deadline) throw new Error(`The page never came to ${condition}.`);
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}

function isAtRest(): boolean {
  return !!document.querySelector('[data-picture=final]') && !document.querySelector('[aria-busy=true]');
}

export const probe = {
  /** Waits for rest, and forgets what has happened so far. */
  async begin(): Promise<void> {
    await until(isAtRest);
    before = ballroom.scene.drawable.layers[0];
    [pictures, cardAt, labelledAt] = [[], 0, 0];
  },
  /** Stands for an input, and starts watching how long the page's thread is busy at a time. */
  act(): void {
    let beatAt = now();
    [actedAt, longestPause] = [beatAt, 0];
    pulse = setInterval(() => {
      longestPause = Math.max(longestPause, now() - beatAt);
      beatAt = now();
    });
  },
  /** Waits for the picture to change and come to rest. */
  async outcome(): Promise<Outcome> {
    await until(() => pictures.length > 0 && pictures.at(-1).layer.balls !== before?.balls && isAtRest());
    clearInterval(pulse);
    const final = pictures.at(-1).layer;
    const showing = pictures.filter(({ layer, drawn }) =>
      layer.balls.every((batch, at) => batch.first >= drawn || looksAlike(batch, final.balls[at])),
    );
    const whole = showing.find(
      ({ layer, drawn }) => drawn === pictures.at(-1).drawn && countSticks(layer) === countSticks(final),
    );
    return {
      ...factsOf(final),
      actedAt,
      shownAt: showing[0].time,
      wholeAt: whole.time,
      chartedAt,
      longestPause,
    };
  },
  /** The milliseconds from the last input to the frame that shows a ball's card. */
  async card(): Promise<number> {
    await until(() => cardAt);
    return cardAt - actedAt;
  },
  /** The same, to the first picture that has labels. */
  async labelled(): Promise<number> {
    await until(() => labelledAt);
    return labelledAt - actedAt;
  },
  /** The same, to the frame that shows a chart with its answer. */
  async chart(): Promise<number> {
    while (!document.querySelector('.chart[aria-busy=false] .chart-caption')) {
      if (now() - actedAt > PATIENCE) throw new Error('The chart never showed.');
      await new Promise(requestAnimationFrame);
    }
    clearInterval(pulse);
    return now() - actedAt;
  },
  actedAt: (): number => actedAt,
};

for (const type of ['pointerup', 'keydown', 'input']) {
  const note = ({ timeStamp }: Event): void => {
    actedAt = performance.timeOrigin + timeStamp;
  };
  addEventListener(type, note, { capture: true });
}

new MutationObserver(() => {
  if (cardAt || !document.querySelector('.details')) return;
  requestAnimationFrame(() => {
    cardAt ||= now();
  });
}).observe(document, { childList: true, subtree: true });

new MutationObserver((changes) => {
  if (!changes.some(({ target }) => target.parentElement?.matches('.chart-caption'))) return;
  requestAnimationFrame(() => {
    chartedAt = now();
  });
}).observe(document, { characterData: true, subtree: true });

localStorage.setItem('ballroom:colour', '#ff00ff');
Object.defineProperty(window, 'probe', { value: probe });
Object.defineProperty(window, 'ballroom', {
  configurable: true,
  set(value) {
    Object.defineProperty(window, 'ballroom', { value });
    watch(value);
  },
});
