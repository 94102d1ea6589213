import { createEmitter } from '#shared/async/emitter';
import type { Shot } from './change.ts';
import { createPacer, type Pacer } from './pacer.ts';
import type { Painter } from './painter.ts';
import { planPick } from './pick-job.ts';
import { fittingRatio, measurePixelRatio, watchPixelRatio } from './pixel-ratio.ts';
import type { Renderer, ShownPicture } from './renderer.ts';
import { openContext } from './webgl-context.ts';

export interface RendererOptions {
  /** By default, WebGL where there is a GPU. WebGL is never used where it is missing. */
  prefer?: Renderer['kind'];
}

interface Surface {
  kind: Renderer['kind'];
  canvas: HTMLCanvasElement;
  painter: Painter;
  pacer: Pacer;
}

/** A GPU that loses its context this often within a minute cannot hold the scene. */
const MOST_LOSSES = 3;
const LOSS_MEMORY_MILLISECONDS = 60_000;

function createCanvas(): HTMLCanvasElement {
  const canvas = document.createElement('canvas');
  Object.assign(canvas.style, { display: 'block', width: '100%', height: '100%' });
  return canvas;
}

async function openPainter(prefer: RendererOptions['prefer']): Promise<Omit<Surface, 'pacer'>> {
  const glCanvas = createCanvas();
  const gl = prefer === 'cpu' ? null : openContext(glCanvas, prefer === 'webgl');
  if (gl) {
    const { createWebglPainter } = await import('./webgl/webgl-painter.ts');
    return { kind: 'webgl', canvas: glCanvas, painter: createWebglPainter(gl) };
  }
  const canvas = createCanvas();
  const { createCpuPainter } = await import('./cpu/cpu-painter.ts');
  return { kind: 'cpu', canvas, painter: createCpuPainter(canvas) };
}

/** The canvas is replaced after a lost WebGL context, so listen for input on the container. */
export async function createRenderer(
  container: HTMLElement,
  options: RendererOptions = {},
): Promise<Renderer> {
  const events = createEmitter<{ picture: ShownPicture }>();
  const lifetime = new AbortController();
  let losses: number[] = [];
  let shot: Shot | undefined;
  let pixelRatio = measurePixelRatio(container);

  function announce(picture: ShownPicture): void {
    events.emit('picture', picture);
  }

  async function open(prefer: RendererOptions['prefer']): Promise<Surface> {
    const { kind, canvas, painter } = await openPainter(prefer);
    canvas.dataset.renderer = kind;
    canvas.addEventListener('webglcontextlost', recover, { once: true, signal: lifetime.signal });
    return { kind, canvas, painter, pacer: createPacer(painter, announce) };
  }

  function close({ canvas, painter, pacer }: Surface): void {
    pacer.stop();
    painter.dispose();
    canvas.remove();
  }

  // Browsers do not always give a lost context back, so a new one is opened instead.
  async function recover(): Promise<void> {
    surface.pacer.stop();
    if (document.hidden) {
      await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
    }
    const now = performance.now();
    losses = [...losses.filter((time) => now - time < LOSS_MEMORY_MILLISECONDS), now];
    const next = await open(losses.length > MOST_LOSSES ? 'cpu' : options.prefer);
    if (lifetime.signal.aborted) return close(next);
    surface.canvas.replaceWith(next.canvas);
    close(surface);
    surface = next;
    refresh();
  }

  function show(next: Omit<Shot, 'pixelRatio'>): void {
    const { width, height } = next.viewport;
    if (width <= 0 || height <= 0) return;
    shot = { ...next, pixelRatio: fittingRatio(pixelRatio, next.viewport, surface.painter.longestSide) };
    surface.pacer.show(shot);
  }

  function refresh(): void {
    pixelRatio = measurePixelRatio(container);
    if (shot) show(shot);
  }

  let surface = await open(options.prefer);
  container.prepend(surface.canvas);
  watchPixelRatio(refresh, lifetime.signal);

  return {
    get kind() {
      return surface.kind;
    },
    get resting() {
      return surface.pacer.resting;
    },
    show(scene, camera, viewport) {
      // Measuring forces a layout, which a moving picture has no time for.
      if (surface.pacer.resting) pixelRatio = measurePixelRatio(container);
      show({ scene, camera, viewport });
    },
    async pick(x, y, reach = 0) {
      const job = shot && planPick(shot, surface.pacer.level, x, y, reach);
      return job ? surface.painter.pick(job) : null;
    },
    onPicture: (listener) => events.on('picture', listener),
    dispose() {
      lifetime.abort();
      shot = undefined;
      close(surface);
    },
  };
}
