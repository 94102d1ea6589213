import * as projection from '#shared/projection/index';
import { createRenderer } from '../../../client/render/create-renderer.ts';
import * as drawables from '../drawables.ts';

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

  /** Gives the pixels of the first picture of a shot, and of the last. */
  async function show({ scene, camera, viewport }) {
    Object.assign(container.style, { width: `${viewport.width}px`, height: `${viewport.height}px` });
    const pending = [nextPicture(), nextPicture((picture) => picture.final)];
    renderer.show(scene, camera, viewport);
    const [first, final] = await Promise.all(pending);
    return { first, final };
  }

  function close() {
    renderer.dispose();
    container.remove();
  }

  return { container, renderer, pictures, pixels, nextPicture, show, close };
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

window.harness = { ...projection, ...drawables, openStage, colourAt, difference };
