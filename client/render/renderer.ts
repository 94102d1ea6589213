import type { Vector, ViewCamera, Viewport } from '#shared/projection/camera';
import type { BallHit, DrawScene } from '#shared/raster/drawable';

/**
 * The page's picture. It owns a canvas that fills its container, and picks the renderer, the pixel ratio
 * and the level of detail. Every length here is in CSS pixels from the container's top left.
 */
export interface Renderer {
  readonly kind: 'webgl' | 'cpu';
  /**
   * Returns at once; the newest call wins, and one that changes nothing draws nothing. While calls keep
   * coming, detail adapts to hold the frame rate. When they stop, the picture refines to every ball.
   */
  show(scene: DrawScene, camera: ViewCamera, viewport: Viewport): void;
  /** The ball under a point, or the nearest within `reach`, and the spot on its surface in the world. */
  pick(x: number, y: number, reach?: number): Promise<(BallHit & { place: Vector }) | null>;
  /** Calls back for each picture that reaches the screen, so that overlays can match its camera. */
  onPicture(listener: (picture: { camera: ViewCamera; drawn: number; final: boolean }) => void): () => void;
  dispose(): void;
}
