import { classifyChange, type Shot } from './change.ts';
import { countDrawn, detailSteps, thinScene } from './detail.ts';
import { createGovernor } from './governor.ts';
import type { Painter } from './painter.ts';
import type { ShownPicture } from './renderer.ts';

/** Decides when a painter draws, and in how much detail. */
export interface Pacer {
  show(shot: Shot): void;
  /** The highest level of batches on screen. */
  readonly level: number;
  readonly resting: boolean;
  stop(): void;
}

/** What the newest shot needs next: a picture in time, then one of every ball, then smooth edges. */
type PictureKind = 'quick' | 'whole' | 'smooth' | 'done';

/** How long nothing must change before refining starts. */
const REST_MILLISECONDS = 120;

/** A picture also waits for a busy page. Less detail mends little of that, so it counts for at most this many times its drawing. */
const MOST_BLAME = 1.4;

export function createPacer(painter: Painter, onPicture: (picture: ShownPicture) => void): Pacer {
  let governor = createGovernor(painter);
  let hasRested = false;
  let newest: Shot | undefined;
  let next: PictureKind = 'done';
  let level = Number.POSITIVE_INFINITY;
  let isPainting = false;
  let resting = false;
  let refinement: { painted: PictureKind; controller: AbortController } | undefined;
  let restUntil = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function paint(shot: Shot, painted: PictureKind): Promise<void> {
    const steps = detailSteps(shot, painter.costs.pixelsPerBall);
    const detail = painted === 'quick' ? governor.choose(steps) : steps[0];
    const scene = thinScene(shot.scene, detail.level);
    next = painted === 'smooth' ? 'done' : detail === steps[0] ? 'smooth' : 'whole';
    refinement = painted === 'quick' ? undefined : { painted, controller: new AbortController() };

    const start = performance.now();
    painter.keepOnly(shot.scene);
    const drawing = await painter.paint({
      ...shot,
      scene,
      pixelRatio: detail.pixelRatio,
      smooth: painted === 'smooth',
      slicing: refinement && { signal: refinement.controller.signal, ballsPerSlice: governor.allowance },
      onShown() {
        level = detail.level;
        resting = painted === 'smooth';
        onPicture({ camera: shot.camera, drawn: countDrawn(scene.layers), final: resting });
      },
    });
    const end = performance.now();
    if (painted === 'quick') governor.record(Math.min(end - start, MOST_BLAME * drawing));
    // While data keeps arriving, half of the time is left for loading it.
    else if (painted === 'whole' && needs('whole') && !refinement?.controller.signal.aborted)
      restUntil = end + (end - start);
    // The first pictures ran on code that was not yet compiled, beside a page that was starting.
    if (resting && !hasRested) governor = createGovernor(painter);
    hasRested ||= resting;
  }

  function needs(wanted: PictureKind): boolean {
    return next === wanted;
  }

  function advance(): void {
    clearTimeout(timer);
    if (isPainting || !newest || next === 'done') return;
    const wait = next === 'quick' ? 0 : restUntil - performance.now();
    if (wait > 0) {
      timer = setTimeout(advance, wait);
      return;
    }
    isPainting = true;
    paint(newest, next).finally(() => {
      isPainting = false;
      advance();
    });
  }

  return {
    show(shot) {
      const change = newest ? classifyChange(newest, shot) : 'motion';
      if (change === 'none') return;
      newest = shot;
      resting = false;
      if (change !== 'arrival' || refinement?.painted === 'smooth') refinement?.controller.abort();
      if (change === 'motion' || (change === 'arrival' && (next === 'smooth' || next === 'done'))) {
        restUntil = performance.now() + REST_MILLISECONDS;
      }
      if (next !== 'quick') next = change === 'motion' ? 'quick' : 'whole';
      advance();
    },
    get level() {
      return level;
    },
    get resting() {
      return resting;
    },
    stop() {
      newest = undefined;
      resting = false;
      refinement?.controller.abort();
      clearTimeout(timer);
    },
  };
}
