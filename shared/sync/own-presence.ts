import { dequal } from 'dequal/lite';
import { Throttle } from '../async/throttle.ts';
import { BallroomError, parseInput } from '../protocol/errors.ts';
import { type ClientMessage, type Profile, profileSchema, type Welcome } from '../protocol/messages.ts';
import { isValidMotion, motionFromJson, NO_POSE, toMotion, toPose } from '../protocol/motion.ts';
import type { Presence, Viewer } from './client.ts';
import { MotionSender } from './motion-sender.ts';

const PROFILE_INTERVAL = 50;

interface Surroundings {
  send(message: ClientMessage | Uint8Array<ArrayBuffer>): void;
  now(): number;
  isLed(): boolean;
}

function profileOf({ name, colour, following, preview }: Presence): Profile {
  return { name, colour, following, preview };
}

/** This viewer, and what the server has been told of them. */
export class OwnPresence {
  self: Viewer;
  readonly motion: MotionSender;
  readonly #around: Surroundings;
  readonly #profiles = new Throttle(
    () => this.#sendProfile(),
    () => PROFILE_INTERVAL,
  );
  #told: Profile | undefined;
  #online = false;
  #speaking = true;
  #wasPointing = false;

  constructor(name: string, colour: string, around: Surroundings) {
    const profile = parseInput(profileSchema, { name, colour, following: null, preview: null }, 'viewer');
    this.self = { id: '', role: 'view', ...NO_POSE, ...profile };
    this.#around = around;
    this.motion = new MotionSender(around.send);
  }

  /** Says whether the profile changed. */
  set(fields: Partial<Presence>): boolean {
    const self = { ...this.self, ...fields };
    const changed = !dequal(profileOf(self), profileOf(this.self));
    if (changed) parseInput(profileSchema, profileOf(self), 'viewer');
    if (!isValidMotion(toMotion(self, 0))) {
      throw new BallroomError('invalid', 'The camera or pointer has an impossible value.');
    }
    this.self = self;
    if (changed) this.#profiles.request();
    this.sendMotion();
    return changed;
  }

  setSpeaking(speaking: boolean): void {
    this.#speaking = speaking;
    this.#told = undefined;
    this.motion.reset();
    this.#sendProfile();
    this.sendMotion();
  }

  /** The profile for a hello. */
  introduce(): Profile {
    this.#told = { ...profileOf(this.self), preview: null };
    return this.#told;
  }

  welcome({ viewer, role, motion, pace }: Welcome): void {
    const camera = this.self.camera ?? (motion && toPose(motionFromJson(motion)).camera);
    this.self = { ...this.self, id: viewer, role, camera };
    this.#online = true;
    this.motion.setPace(pace);
    this.#sendProfile();
  }

  /** A follower's camera is their leader's, which the server has already. */
  sendMotion(): void {
    if (!this.#online || !this.#speaking) return;
    const { self } = this;
    if (self.pointer || this.#wasPointing || (self.camera && !this.#around.isLed())) {
      this.motion.move(toMotion(self, this.#around.now()));
    }
    this.#wasPointing = self.pointer !== null;
  }

  disconnect(): void {
    this.#online = false;
    this.#profiles.cancel();
    this.motion.reset();
  }

  #sendProfile(): void {
    const profile = profileOf(this.self);
    if (!this.#online || !this.#speaking || dequal(profile, this.#told)) return;
    this.#told = profile;
    this.#around.send({ type: 'profile', profile });
  }
}
