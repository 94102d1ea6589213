import type { ViewCamera, Viewport } from '#shared/projection/camera';
import type { DrawScene } from '#shared/raster/drawable';
import type { BallPick } from '#shared/raster/pick';

export interface ShownPicture {
  camera: ViewCamera;
  /** How many balls it was drawn from. */
  drawn: number;
  /** Whether it has every ball that has arrived, and smooth edges. */
  final: boolean;
}

/**
 * The page's picture. It owns a canvas that fills its container, and picks the renderer, the pixel ratio
 * and the level of detail. Every length here is in CSS pixels from the container's top left.
 */
export interface Renderer {
  readonly kind: 'webgl' | 'cpu';
  /** Whether the screen holds the final picture of the newest call to `show`. */
  readonly resting: boolean;
  /**
   * Returns at once; the newest call wins, and one that changes nothing draws nothing. While calls keep
   * coming, detail adapts to hold the frame rate. When they stop, the picture refines to every ball.
   */
  show(scene: DrawScene, camera: ViewCamera, viewport: Viewport): void;
  /** The ball under a point, or the nearest within `reach`, and the spot on its surface in the world. */
  pick(x: number, y: number, reach?: number): Promise<BallPick | null>;
  /** Calls back for each picture that reaches the screen, so that overlays can match its camera. */
  onPicture(listener: (picture: ShownPicture) => void): () => void;
  dispose(): void;
}
