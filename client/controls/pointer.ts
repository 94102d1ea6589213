/** What a press on the picture did, in CSS pixels from its top left. Camera drags are not reported. */
export interface Gesture {
  /** The finger of a `long-press` goes on with `drag`, and ends in `drag-end` or `cancel`. */
  type: 'tap' | 'hover' | 'leave' | 'long-press' | 'drag-start' | 'drag' | 'drag-end' | 'cancel';
  x: number;
  y: number;
  shiftKey: boolean;
  touch: boolean;
}

/** What pointers ask for. Lengths are CSS pixels. */
export interface PointerActions {
  turn(right: number, down: number): void;
  slide(right: number, down: number): void;
  tilt(angle: number): void;
  /** A factor below 1 comes closer. A wheel's steps are eased. */
  zoom(x: number, y: number, factor: number, eased: boolean): void;
  doubleTap(x: number, y: number): void;
  gesture(gesture: Gesture): void;
  toolDrags(): boolean;
}

type Spot = { x: number; y: number };

const LONG_PRESS_MILLISECONDS = 450;
const DOUBLE_TAP_MILLISECONDS = 350;
/** Two fingers always twist a little, which must not tilt a level horizon. */
const TWIST_THRESHOLD = 0.25;

const gap = (a: Spot, b: Spot): number => Math.hypot(a.x - b.x, a.y - b.y);

/** Turns the mouse, pen and fingers on an element into actions. */
export function listenToPointers(element: HTMLElement, actions: PointerActions): void {
  const down = new Map<number, Spot>();
  let state: 'pressed' | 'tool' | 'camera' | 'fingers' = 'camera';
  let longPress = 0;
  let twist = 0;
  let lastTap = { x: 0, y: 0, at: -Infinity };

  const spotOf = ({ clientX, clientY }: MouseEvent): Spot => {
    const { left, top, width, height } = element.getBoundingClientRect();
    // The box is larger or smaller than the element under a CSS scale.
    return {
      x: ((clientX - left) * element.clientWidth) / width,
      y: ((clientY - top) * element.clientHeight) / height,
    };
  };
  const report = (type: Gesture['type'], event: PointerEvent, spot = spotOf(event)): void =>
    actions.gesture({ type, ...spot, shiftKey: event.shiftKey, touch: event.pointerType === 'touch' });

  function press(event: PointerEvent): void {
    element.setPointerCapture(event.pointerId);
    down.set(event.pointerId, spotOf(event));
    clearTimeout(longPress);
    if (down.size > 1) {
      if (state === 'tool') report('cancel', event);
      [state, twist] = ['fingers', 0];
      return;
    }
    state = event.button === 0 ? 'pressed' : 'camera';
    if (event.pointerType !== 'touch') return;
    longPress = window.setTimeout(() => {
      state = 'tool';
      report('long-press', event);
    }, LONG_PRESS_MILLISECONDS);
  }

  function move(event: PointerEvent): void {
    const [from, to] = [down.get(event.pointerId), spotOf(event)];
    if (!from) {
      if (event.buttons === 0) report('hover', event);
      return;
    }
    if (state === 'pressed') {
      if (gap(from, to) < (event.pointerType === 'touch' ? 10 : 4)) return;
      clearTimeout(longPress);
      state = actions.toolDrags() ? 'tool' : 'camera';
      report(state === 'tool' ? 'drag-start' : 'leave', event, from);
    }
    down.set(event.pointerId, to);
    const other = [...down.values()].find((spot) => spot !== to);
    if (state === 'tool') report('drag', event);
    else if (other) pinch(from, to, other);
    else if (state === 'fingers') return;
    else if (event.altKey) actions.tilt((to.x - from.x) / 200);
    else if (event.buttons !== 1 || event.shiftKey || event.ctrlKey)
      actions.slide(to.x - from.x, to.y - from.y);
    else actions.turn(to.x - from.x, to.y - from.y);
  }

  function pinch(from: Spot, to: Spot, other: Spot): void {
    const bearing = ({ x, y }: Spot): number => Math.atan2(y - other.y, x - other.x);
    const angle = Math.asin(Math.sin(bearing(to) - bearing(from)));
    actions.slide((to.x - from.x) / 2, (to.y - from.y) / 2);
    const factor = Math.max(1, gap(from, other)) / Math.max(1, gap(to, other));
    actions.zoom((to.x + other.x) / 2, (to.y + other.y) / 2, factor, false);
    if (Math.abs(twist) > TWIST_THRESHOLD) actions.tilt(angle);
    else twist += angle;
  }

  function release(event: PointerEvent): void {
    if (!down.delete(event.pointerId)) return;
    clearTimeout(longPress);
    const cancelled = event.type === 'pointercancel';
    if (state === 'tool') report(cancelled ? 'cancel' : 'drag-end', event);
    if (state !== 'pressed' || cancelled) return;
    const tap = { ...spotOf(event), at: event.timeStamp };
    const second = tap.at - lastTap.at < DOUBLE_TAP_MILLISECONDS && gap(tap, lastTap) < 24;
    lastTap = second ? { ...tap, at: -Infinity } : tap;
    report('tap', event);
    if (second) actions.doubleTap(tap.x, tap.y);
  }

  function wheel(event: WheelEvent): void {
    // An embed lets the page around it scroll past, until it has been pressed.
    if (window.top !== window && !document.hasFocus() && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
    // A trackpad's pinch arrives as small wheel steps with Ctrl held.
    const rate = Math.max(-0.4, Math.min(0.4, pixels * (event.ctrlKey ? 0.01 : 0.0016)));
    const { x, y } = spotOf(event);
    if (rate !== 0) actions.zoom(x, y, Math.exp(rate), true);
  }

  const leave = (event: PointerEvent): void => {
    if (event.pointerType !== 'touch') report('leave', event);
  };
  element.addEventListener('pointerdown', press);
  element.addEventListener('pointermove', move);
  element.addEventListener('pointerup', release);
  element.addEventListener('pointercancel', release);
  element.addEventListener('pointerleave', leave);
  element.addEventListener('wheel', wheel, { passive: false });
  // Else Chromium starts an unseen fling after a quick drag, and spends the next tap on stopping it.
  element.addEventListener('touchmove', (event) => event.preventDefault(), { passive: false });
  element.addEventListener('contextmenu', (event) => event.preventDefault());
}
