import type { Detail } from './detail.ts';
import type { Painter } from './painter.ts';

/** Learns how much work this machine draws in time for a moving picture. */
export interface Governor {
  /** The work that fits in one picture's time. */
  readonly allowance: number;
  /** The best of the steps that fits, or else the last. */
  choose(steps: readonly Detail[]): Detail;
  /** Takes the time that the last choice took. */
  record(milliseconds: number): void;
}

/** One slow picture is usually an upload or a busy moment, so decisions rest on the median of a few. */
const PICTURES_PER_DECISION = 3;

/**
 * Time grows more slowly than work, so a step up that is not predicted to fit is tried too. The wait for it grows with
 * the square of the shortfall, up to this many times.
 */
const LONGEST_WAIT = 8;

const MOST_PATIENCE = 64;

export function createGovernor(painter: Pick<Painter, 'costs'>): Governor {
  let allowance = painter.costs.firstAllowance;
  let work = 0;
  let nextWork = 0;
  let times: number[] = [];
  let calmDecisions = 0;
  /** The step that was last too slow, and how many calm decisions must pass before it is tried again. */
  let failed = { work: 0, patience: 1 };
  /** The allowance to go back to, while a step up is being tried. */
  let fallback: number | undefined;

  /** The same step's work drifts as balls come and go. */
  function patienceFor(stepWork: number): number {
    return Math.abs(stepWork - failed.work) < 0.1 * stepWork ? failed.patience : 1;
  }

  function decide(milliseconds: number): void {
    const { targetMilliseconds, limitMilliseconds } = painter.costs;
    const predicted = (work * targetMilliseconds) / Math.max(1, milliseconds);
    if (milliseconds > limitMilliseconds) {
      allowance = fallback ?? predicted;
      failed = { work, patience: Math.min(MOST_PATIENCE, 4 * patienceFor(work)) };
    }
    fallback = undefined;
    calmDecisions = milliseconds < targetMilliseconds && nextWork > allowance ? calmDecisions + 1 : 0;
    if (
      calmDecisions <
      patienceFor(nextWork) * Math.min(LONGEST_WAIT, Math.max(1, (nextWork / predicted) ** 2))
    )
      return;
    fallback = allowance;
    allowance = nextWork;
    calmDecisions = 0;
  }

  return {
    get allowance() {
      return allowance;
    },
    choose(steps) {
      const fitting = steps.findIndex((step) => step.work <= allowance);
      const index = fitting < 0 ? steps.length - 1 : fitting;
      work = steps[index].work;
      nextWork = steps[index - 1]?.work ?? 0;
      return steps[index];
    },
    record(milliseconds) {
      times.push(milliseconds);
      if (times.length < PICTURES_PER_DECISION) return;
      decide(times.sort((a, b) => a - b)[times.length >> 1]);
      times = [];
    },
  };
}
