import type { ViewCamera } from '../projection/camera.ts';
import { interpolateCamera } from '../projection/interpolate.ts';

interface Sample {
  /** On the sender's clock. */
  time: number;
  camera: ViewCamera;
}

const MOST_SAMPLES = 8;
/** How much slower, in milliseconds a sample, the quickest way here may become. */
const CREEP = 0.5;
/** A longer gap between samples is a rest, after which the way here may be another. */
const REST = 1000;

/** A jitter buffer: a viewer's recent cameras, played back at their sender's own timing, a fixed lag behind the quickest. */
export class CameraBuffer {
  #samples: Sample[] = [];
  /** Arrival on this clock minus a sample's time: the quickest way here, plus the difference of the clocks. */
  #transit = 0;

  add(time: number, camera: ViewCamera, arrival: number, lag: number): void {
    const last = this.#samples.at(-1);
    const gap = time - (last?.time ?? time);
    const isFresh = gap <= 0 || gap > REST;
    if (isFresh) this.#samples = [];
    this.#transit = isFresh ? arrival - time : Math.min(arrival - time, this.#transit + CREEP);
    // The camera stood still until just before this sample.
    if (last && (isFresh || gap > lag)) this.#samples.push({ time: time - lag / 2, camera: last.camera });
    this.#samples.push({ time, camera });
    while (this.#samples.length > MOST_SAMPLES) this.#samples.shift();
  }

  at(now: number, lag: number): { camera: ViewCamera; moving: boolean } | undefined {
    const samples = this.#samples;
    if (samples.length === 0) return undefined;
    const playhead = now - lag - this.#transit;
    const next = samples.findIndex(({ time }) => time > playhead);
    if (next < 0 || samples.length === 1)
      return { camera: samples[samples.length - 1].camera, moving: false };
    if (next === 0) return { camera: samples[0].camera, moving: true };
    const [from, to] = [samples[next - 1], samples[next]];
    const share = (playhead - from.time) / (to.time - from.time);
    return { camera: interpolateCamera(from.camera, to.camera, share), moving: true };
  }
}
