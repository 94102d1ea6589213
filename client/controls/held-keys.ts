import type { UpAxis, ViewCamera } from '#shared/projection/camera';
import { onShortcut } from '../widgets/keys.ts';
import { type Handling, tilt, travel, turn, zoom } from './moves.ts';

/** By their place on the keyboard, so that W A S D sit together in every layout. */
const LETTERS = ['KeyW', 'KeyA', 'KeyS', 'KeyD', 'KeyQ', 'KeyE'];
const SIGNS: Record<string, string> = { '+': 'closer', '=': 'closer', '-': 'farther' };

/** Radians a second. */
const TURN_RATE = 1.4;
/** A tap of a key counts as at least this long a hold, in seconds, whenever the next picture comes. */
const SHORTEST_HOLD = 1 / 20;
const LONGEST_STEP = 0.2;

export interface HeldKeys {
  readonly any: boolean;
  /** The camera after the keys have been held for the time since the last call. */
  steer(camera: ViewCamera, handling: Handling, up: UpAxis, sceneSize: number): ViewCamera;
}

export function listenToHeldKeys(onPress: () => void): HeldKeys {
  /** The name of each key's move, by its code. */
  const held = new Map<string, string>();
  const tapped = new Set<string>();
  let fast = false;
  let steeredAt = 0;

  onShortcut((event) => {
    fast = event.shiftKey;
    const known = LETTERS.includes(event.code) || event.code.startsWith('Arrow');
    const name = known ? event.code : SIGNS[event.key];
    // In the panel, arrows scroll.
    if (!name || (name.startsWith('Arrow') && (event.target as Element).closest('.card'))) return;
    event.preventDefault();
    if (held.size === 0) steeredAt = performance.now();
    held.set(event.code, name);
    if (!event.repeat) tapped.add(name);
    onPress();
  });
  const release = (event: KeyboardEvent): void => {
    fast = event.shiftKey;
    // macOS reports no release for a key that was let go while Cmd was down.
    if (event.key === 'Meta') held.clear();
    held.delete(event.code);
  };
  addEventListener('keyup', release);
  addEventListener('blur', () => held.clear());

  return {
    get any() {
      return held.size + tapped.size > 0;
    },
    steer(camera, handling, up, sceneSize) {
      const now = performance.now();
      const seconds = Math.min(
        LONGEST_STEP,
        Math.max(tapped.size > 0 ? SHORTEST_HOLD : 0, (now - steeredAt) / 1000),
      );
      const names = new Set([...held.values(), ...tapped]);
      steeredAt = now;
      tapped.clear();
      const along = (plus: string, minus: string): number =>
        (Number(names.has(plus)) - Number(names.has(minus))) * seconds * (fast ? 3 : 1);
      const speed = Math.min(camera.focalLength, sceneSize) * 0.6;
      const [right, down] = [along('ArrowRight', 'ArrowLeft'), along('ArrowDown', 'ArrowUp')];
      const [sideways, forward] = [along('KeyD', 'KeyA'), along('KeyW', 'KeyS')];
      const turned = turn(camera, right * TURN_RATE, down * TURN_RATE, handling, up);
      const moved =
        handling === 'flat'
          ? travel(camera, [(sideways + right) * speed, (down - forward) * speed, 0], up)
          : travel(
              tilt(turned, along('KeyQ', 'KeyE') * TURN_RATE),
              [sideways * speed, 0, forward * speed],
              up,
            );
      return zoom(moved, moved.position, Math.exp(along('farther', 'closer') * 1.5), sceneSize);
    },
  };
}
