import type { ViewCamera } from '../projection/camera.ts';
import type { Listing, RosterUpdate } from '../protocol/messages.ts';
import { FIELD, NO_POSE, toPose } from '../protocol/motion.ts';
import { readFrame, type Track, trackFromJson } from '../protocol/motion-codec.ts';
import { CameraBuffer } from './camera-buffer.ts';
import type { Viewer } from './client.ts';

interface Mover {
  id: string;
  slot: number;
  lag: number;
  track: Track;
  cameras: CameraBuffer;
}

/** The other viewers on show, and their motion. */
export class Roster {
  readonly viewers = new Map<string, Viewer>();
  count = 0;
  readonly #movers = new Map<string, Mover>();
  #slots = new Map<number, Mover>();

  update({ count, put, gone }: RosterUpdate, self: string): void {
    this.count = count;
    for (const id of gone ??
      [...this.viewers.keys()].filter((known) => !put.some(({ id }) => id === known))) {
      this.viewers.delete(id);
      this.#movers.delete(id);
    }
    for (const listing of put) if (listing.id !== self) this.#put(listing);
    this.#slots = new Map([...this.#movers.values()].map((mover) => [mover.slot, mover]));
  }

  readMotion(frame: Uint8Array): void {
    const arrival = performance.now();
    readFrame(frame, this.#slots, (mover) => this.#moved(mover, arrival));
  }

  /** The head of the chain that starts at `following`. Where it leads back here, the server is about to cut it. */
  leaderOf(following: string | null): string | null {
    const chain = new Set<string>();
    let leader: string | null = null;
    for (let id = following; id && this.viewers.has(id) && !chain.has(id); ) {
      chain.add(id);
      leader = id;
      id = this.viewers.get(id)?.following ?? null;
    }
    return leader;
  }

  /** A follower sends no camera, and sees what their leader sees. */
  cameraOf(viewer: string): { camera: ViewCamera; aspect: number; moving: boolean } | undefined {
    const mover = this.#movers.get(this.leaderOf(viewer) ?? '');
    const shown = mover?.cameras.at(performance.now(), mover.lag);
    return mover && shown && { ...shown, aspect: mover.track.values[FIELD.aspect] };
  }

  #put({ id, role, name, colour, following, preview, slot, lag, track }: Listing): void {
    const known = this.#movers.get(id);
    const { camera, aspect, pointer } = slot !== null && known ? toPose(known.track.values) : NO_POSE;
    this.viewers.set(id, { id, role, name, colour, following, preview, camera, aspect, pointer });
    if (slot === null) {
      this.#movers.delete(id);
    } else if (track) {
      const mover = { id, slot, lag, track: trackFromJson(track), cameras: new CameraBuffer() };
      this.#movers.set(id, mover);
      this.#moved(mover, performance.now());
    } else if (known) {
      known.lag = lag;
    }
  }

  #moved({ id, lag, track, cameras }: Mover, arrival: number): void {
    const pose = toPose(track.values);
    const viewer = this.viewers.get(id);
    if (viewer) Object.assign(viewer, pose);
    if (pose.camera) cameras.add(track.values[FIELD.time], pose.camera, arrival, lag);
  }
}
