import { computed } from '@preact/signals';
import { fitBetweenBars, shiftFor, showsCharts } from '../../state/layout.ts';
import type { OpenRoom } from '../../state/open-room.ts';

/** The share by which a distance may differ from a fit's, and still count as one. */
const NEAR_FIT = 0.3;

/** A camera that rests at about the distance of a fit backs away for the panel and the charts, and comes back when they close. */
export function makeRoomForPanels({
  client,
  scene,
  document,
  panel,
  viewport,
  viewpoint,
}: OpenRoom): () => void {
  const covering = computed(() => `${panel.value !== null} ${showsCharts(document.value)}`);
  let known = [panel.peek(), showsCharts(document.peek())] as const;
  return covering.subscribe(() => {
    const states = [known, [panel.peek(), showsCharts(document.peek())] as const];
    known = states[1];
    const { easing } = viewpoint;
    const { goal } = easing;
    const isSteered = client.leader || easing.value !== goal || viewpoint.handling.peek() === 'fly';
    if (isSteered || scene.layers.length === 0) return;
    const { width, height } = viewport.peek();
    const [before, after] = states.map(([tab, hasCharts]) => {
      const shift = shiftFor(tab, width, height, 0, hasCharts);
      return fitBetweenBars(scene, { width, height, shift }, goal).focalLength;
    });
    const share = goal.focalLength / before;
    if (before !== after && Math.abs(share - 1) < NEAR_FIT)
      easing.ease({ ...goal, focalLength: share * after });
  });
}
