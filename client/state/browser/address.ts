import * as v from 'valibot';
import type { ViewCamera } from '#shared/projection/camera';
import { formatLink, type RoomLink } from '#shared/protocol/link';
import { cameraSchema } from '#shared/room/records';

/** Where a link opens: on a saved view, or on a camera and frame. */
export interface Opening {
  view?: string;
  camera?: ViewCamera;
  frame?: number;
}

export interface Address {
  base: string;
  room: string | null;
  secret: string | null;
  opening: Opening;
  embed: boolean;
  renderer: 'webgl' | 'cpu' | undefined;
  theme: string | null;
}

function formatCamera(camera: ViewCamera): string {
  const { position, pan, pitch, tilt, focalLength, fov, near, orthographic } = camera;
  const angles = [pan, pitch, tilt, fov].map((angle) => Number(angle.toFixed(7)));
  const numbers = [...position, focalLength, ...angles, near ?? '', Number(orthographic)];
  // In an address a plus sign, as in 1e+21, would read as a space.
  return numbers.join('_').replaceAll('+', '');
}

function parseCamera(text: string): ViewCamera | undefined {
  const numbers = text.split('_').map((part) => (part === '' ? null : Number(part)));
  const [x, y, z, focalLength, pan, pitch, tilt, fov, near, flat] = numbers;
  const camera = { position: [x, y, z], pan, pitch, tilt, focalLength, fov, near, orthographic: flat === 1 };
  return v.is(cameraSchema, camera) ? (camera as ViewCamera) : undefined;
}

/** Options count in the fragment as well as the query, because people add them to the end of a link. */
export function readAddress(href: string): Address {
  const url = new URL(href);
  const options = new URLSearchParams(`${url.search}&${url.hash.slice(1)}`);
  const frame = options.get('frame') ?? '';
  return {
    // An address such as `about:srcdoc` has nothing that another could be relative to.
    base: url.origin + url.pathname.replace(/[^/]*$/, ''),
    room: url.searchParams.get('room'),
    secret: new URLSearchParams(url.hash.slice(1)).get('key'),
    opening: {
      view: options.get('view') ?? undefined,
      camera: parseCamera(options.get('camera') ?? ''),
      frame: /^\d{1,9}$/.test(frame) ? Number(frame) : undefined,
    },
    embed: options.has('embed'),
    renderer: (['webgl', 'cpu'] as const).find((kind) => kind === options.get('renderer')),
    theme: options.get('theme'),
  };
}

export function formatAddress(link: RoomLink, { view, camera, frame }: Opening = {}, embed = false): string {
  const parts = [
    embed ? formatLink(link).replace('#', '&embed#') : formatLink(link),
    view && `view=${encodeURIComponent(view)}`,
    camera && `camera=${formatCamera(camera)}`,
    frame !== undefined && `frame=${frame}`,
  ];
  return parts.filter(Boolean).join('&');
}
