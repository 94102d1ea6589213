const EASE_MILLISECONDS = 250;

/** A value that eases towards its goal. */
export interface Easing<Value> {
  /** As of the last step or jump. */
  readonly value: Value;
  readonly goal: Value;
  jump(goal: Value): void;
  /** Jumps instead for a viewer who prefers reduced motion. */
  ease(goal: Value, milliseconds?: number): void;
  /** Moves the goal without starting the ease afresh, to catch up with something that moves. */
  aim(goal: Value): void;
  /** Returns whether it is still on its way. */
  step(): boolean;
}

export function createEasing<Value>(
  initial: Value,
  between: (from: Value, to: Value, share: number) => Value,
): Easing<Value> {
  const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
  let [value, from, goal] = [initial, initial, initial];
  let [startedAt, steppedAt, duration] = [0, 0, 0];
  return {
    get value() {
      return value;
    },
    get goal() {
      return goal;
    },
    jump(to) {
      [value, goal, duration] = [to, to, 0];
    },
    ease(to, milliseconds = EASE_MILLISECONDS) {
      // An ease that replaces another starts at that one's last step, or a stream of them would never advance.
      if (duration === 0) steppedAt = performance.now();
      [from, goal, startedAt] = [value, to, steppedAt];
      duration = reducedMotion.matches ? 0 : milliseconds;
    },
    aim(to) {
      goal = to;
    },
    step() {
      steppedAt = performance.now();
      if (steppedAt - startedAt >= duration) duration = 0;
      value = duration === 0 ? goal : between(from, goal, 1 - (1 - (steppedAt - startedAt) / duration) ** 3);
      return duration > 0;
    },
  };
}
