import { Throttle } from '../async/throttle.ts';
import { encodeMotion, FIELD, isSamePose, type Motion } from '../protocol/motion.ts';

/** Lets a camera that changes exactly at the pace go out each time, and not wait on a timer. In milliseconds. */
const PACE_SLACK = 8;

/** Sends this viewer's motion when it changes, no faster than the server asks. */
export class MotionSender {
  readonly #send: (bytes: Uint8Array<ArrayBuffer>) => void;
  readonly #throttle = new Throttle(
    () => this.#flush(),
    () => this.#pace - PACE_SLACK,
  );
  #pace = 0;
  #newest: Motion | undefined;
  #unsent = false;
  #rest: ReturnType<typeof setTimeout> | undefined;

  constructor(send: (bytes: Uint8Array<ArrayBuffer>) => void) {
    this.#send = send;
  }

  setPace(pace: number): void {
    this.#pace = pace;
    if (this.#unsent) this.#throttle.request();
  }

  move(motion: Motion): void {
    if (this.#newest && isSamePose(this.#newest, motion)) return;
    this.#newest = motion;
    this.#unsent = true;
    clearTimeout(this.#rest);
    this.#throttle.request();
  }

  /** Forgets what was sent, as the server does when the socket closes. */
  reset(): void {
    this.#throttle.cancel();
    clearTimeout(this.#rest);
    this.#newest = undefined;
    this.#unsent = false;
  }

  #flush(): void {
    const motion = this.#newest;
    if (!motion) return;
    this.#unsent = false;
    this.#send(encodeMotion(motion));
    // A repeated pose says that the camera rests, and the server then passes it on unrounded.
    const wait = this.#pace + 100;
    const repeat = (): void => this.#send(encodeMotion(motion.with(FIELD.time, motion[FIELD.time] + wait)));
    this.#rest = setTimeout(repeat, wait);
  }
}
