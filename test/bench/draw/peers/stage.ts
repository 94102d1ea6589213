import { VIEWPORT } from '../scenes.ts';

/** The molecular viewers take their size from an element of the page. */
export function createStage(): HTMLElement {
  const stage = document.body.appendChild(document.createElement('div'));
  stage.style.cssText = `position: relative; width: ${VIEWPORT.width}px; height: ${VIEWPORT.height}px`;
  return stage;
}

/** From red in the lowest byte to red in the highest of three. */
export function toHex(colour: number): number {
  return ((colour & 0xff) << 16) | (colour & 0xff00) | ((colour >> 16) & 0xff);
}

const OFF = { name: 'off', params: {} };

export const MOLSTAR_WITHOUT_EFFECTS = {
  camera: { fov: 40, manualReset: true, helper: { axes: OFF } },
  cameraFog: OFF,
  cameraClipping: { far: false },
  multiSample: { mode: 'off' },
  postprocessing: { enabled: false, occlusion: OFF, antialiasing: OFF, bloom: OFF },
  marking: { enabled: false },
  renderer: { backgroundColor: 0 },
};
