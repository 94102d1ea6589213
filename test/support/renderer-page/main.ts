import { seededRandom } from '#shared/data/random';
import * as projection from '#shared/projection/index';
import { createRenderer } from '../../../client/render/create-renderer.ts';
import * as drawables from '../drawables.ts';

const closers = [];

/** A renderer in an element of its own, which logs the pictures that it shows. */
async function openStage(prefer) {
  const container = document.body.appendChild(document.createElement('div'));
  const renderer = await createRenderer(container, { prefer });
  const pictures = [];
  renderer.onPicture((picture) => pictures.push(picture));

  function pixels() {
    const canvas = container.querySelector('canvas');
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d', {
      willReadFrequently: true,
    });
    context.drawImage(canvas, 0, 0);
    return context.getImageData(0, 0, canvas.width, canvas.height);
  }

  /** The pixels of the next picture that matches. */
  function nextPicture(matches = () => true) {
    return new Promise((resolve) => {
      const stop = renderer.onPicture((picture) => {
        if (!matches(picture)) return;
        stop();
        resolve(pixels());
      });
    });
  }

  /** Gives the pixels of a shot's first picture. */
  function begin({ scene, camera, viewport }) {
    Object.assign(container.style, { width: `${viewport.width}px`, height: `${viewport.height}px` });
    const first = nextPicture((picture) => picture.camera === camera && !picture.final);
    renderer.show(scene, camera, viewport);
    return first;
  }

  /** Gives the pixels of a shot's first picture, and of its last. */
  async function show(shot) {
    const first = await begin(shot);
    return { first, final: await nextPicture((picture) => picture.final) };
  }

  closers.push(() => {
    renderer.dispose();
    container.remove();
  });
  return { container, renderer, pictures, pixels, nextPicture, begin, show };
}

function closeStages() {
  for (const close of closers.splice(0)) close();
}

/** Balls of many colours that fill the bounds of `sceneOf`. */
function cloud(count, radius) {
  const random = seededRandom(count);
  return Array.from({ length: count }, () => ({
    at: [0, 1, 2].map(() => 200 * random() - 100),
    radius,
    colour: drawables.packColour(255 * random(), 255 * random(), 255 * random()),
  }));
}

/** From now on, counts the arrays that are copied to the GPU or to a worker, and those freed there. */
function countCopies() {
  const counts = { made: 0, freed: 0 };
  function spy(prototype, name, listener) {
    const original = prototype[name];
    prototype[name] = function (...values) {
      listener(...values);
      return original.apply(this, values);
    };
  }
  spy(WebGL2RenderingContext.prototype, 'bufferData', () => counts.made++);
  spy(WebGL2RenderingContext.prototype, 'deleteBuffer', () => counts.freed++);
  spy(Worker.prototype, 'postMessage', ({ m: call, a: [keys] }) => {
    if (call === 'hold') counts.made++;
    if (call === 'forget') counts.freed += keys.length;
  });
  return counts;
}

/** The middle of the pixels whose red, green and blue match, and the radius of a disc of their area. */
function patchOf(image, matches) {
  let [count, x, y] = [0, 0, 0];
  for (let row = 0.5; row < image.height; row++) {
    for (let column = 0.5; column < image.width; column++) {
      if (matches(colourAt(image, column, row).slice(0, 3))) [count, x, y] = [count + 1, x + column, y + row];
    }
  }
  return { x: x / count, y: y / count, radius: Math.sqrt(count / Math.PI) };
}

function colourAt({ data, width }, x, y) {
  const at = 4 * (Math.floor(y) * width + Math.floor(x));
  return [...data.subarray(at, at + 4)];
}

/** In steps of 255, on premultiplied colours: the mean of each pixel's worst channel, and the share above 32. */
function difference(a, b) {
  let sum = 0;
  let far = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    const channel = ({ data }, offset) => (offset === 3 ? 1 : data[at + offset] / 255) * data[at + 3];
    const worst = Math.max(
      ...[0, 1, 2, 3].map((offset) => Math.abs(channel(a, offset) - channel(b, offset))),
    );
    sum += worst;
    if (worst > 32) far++;
  }
  return { mean: sum / (a.width * a.height), far: far / (a.width * a.height) };
}

window.harness = {
  ...projection,
  ...drawables,
  openStage,
  closeStages,
  cloud,
  countCopies,
  colourAt,
  patchOf,
  difference,
};
