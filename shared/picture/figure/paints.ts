import type { Vector } from '../../projection/camera.ts';
import { mix, scale } from '../../projection/vector.ts';
import type { View } from '../../projection/view.ts';
import type { DrawScene } from '../../raster/drawable.ts';
import { depthCueSpan, HALFWAY, lightAt } from '../../raster/light/lighting.ts';
import { element, hexColour } from '../markup.ts';
import type { Tone } from './shape.ts';

type Light = ReturnType<typeof lightAt>;

const STOPS = 14;
const SAMPLES_AROUND = 48;
/** A stick's light is worked out for so many directions on the picture, and so many slopes into it. */
const STICK_ANGLES = 24;
const STICK_SLOPES = 3;

export interface Paint {
  colour: string;
  /** The opacity of the light that is laid over it, which must not darken the haze in front. */
  relief: number;
}

/** The grey that, laid over any colour, lights it so. */
function stopFor(offset: number, { diffuse, specular }: Light): string {
  const opacity = 1 - diffuse * (1 - specular);
  const grey = (255 * specular) / Math.max(opacity, 1e-3);
  return element('stop', { offset, 'stop-color': hexColour(grey, grey, grey), 'stop-opacity': opacity });
}

/** Rings about the glint, each with the mean light of its part that lies on the ball. */
function ballLight(id: string): string {
  const [x, y] = HALFWAY;
  const reach = 1 + Math.hypot(x, y);
  const stops = Array.from({ length: STOPS }, (_, stop) => {
    const radius = (0.999 * reach * stop) / (STOPS - 1);
    const lights = Array.from({ length: SAMPLES_AROUND }, (_, sample) => {
      const angle = Math.atan2(-y, -x) + (2 * Math.PI * sample) / SAMPLES_AROUND;
      const [across, down] = [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
      return Math.hypot(across, down) <= 1 ? lightAt(across, down) : [];
    }).flat();
    const mean = (part: keyof Light): number =>
      lights.reduce((sum, light) => sum + light[part], 0) / lights.length;
    return stopFor(radius / reach, { diffuse: mean('diffuse'), specular: mean('specular') });
  });
  return element('radialGradient', { id, cx: (1 + x) / 2, cy: (1 + y) / 2, r: reach / 2 }, ...stops);
}

/** Across a stick that runs along x. `slope` is the sine of its angle into the picture. */
function stickLight(id: string, angle: number, slope: number): string {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const stops = Array.from({ length: STOPS }, (_, stop) => {
    const turn = (Math.PI * stop) / (STOPS - 1);
    const [across, along] = [-Math.cos(turn), slope * Math.sin(turn)];
    return stopFor((1 + across) / 2, lightAt(along * cos - across * sin, along * sin + across * cos));
  });
  return element('linearGradient', { id, x2: 0, y2: 1 }, ...stops);
}

/** A figure's flat colours, and the few gradients that light them. So a shape can be recoloured by one fill. */
export class Paints {
  readonly #paper: Vector;
  readonly #depthCue: number;
  readonly #cue: { start: number; end: number };
  readonly #gradients = new Map<string, string>();

  /** A shape that faded to clear would show those behind it, so the depth cue always fades into `paper`. */
  constructor(scene: DrawScene, view: View, paper: Vector) {
    this.#paper = paper;
    this.#depthCue = scene.look.depthCue;
    this.#cue = depthCueSpan(view, scene.bounds);
  }

  get definitions(): string {
    return element('defs', {}, ...this.#gradients.values());
  }

  of(packed: number, { kept, z }: Tone): Paint {
    const { start, end } = this.#cue;
    const own = scale([packed & 255, (packed >> 8) & 255, (packed >> 16) & 255], kept);
    const fade = this.#depthCue * Math.max(0, Math.min(1, (z - start) / (end - start)));
    const faded = mix(own, this.#paper, fade);
    const sum = ([red, green, blue]: Vector): number => red + green + blue + 1;
    return { colour: hexColour(...faded), relief: Math.min(1, ((1 - fade) * sum(own)) / sum(faded)) };
  }

  ball(): string {
    return this.#use('_ball', ballLight);
  }

  stick(angle: number, slope: number): string {
    const [turn, tilt] = [
      Math.round((angle / (2 * Math.PI)) * STICK_ANGLES),
      Math.round(slope * STICK_SLOPES),
    ];
    const light = (id: string): string =>
      stickLight(id, (2 * Math.PI * turn) / STICK_ANGLES, tilt / STICK_SLOPES);
    return this.#use(`_stick${turn}_${tilt}`, light);
  }

  #use(id: string, create: (id: string) => string): string {
    if (!this.#gradients.has(id)) this.#gradients.set(id, create(id));
    return `url(#${id})`;
  }
}
