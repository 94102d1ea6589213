import { inverseOf, type Operation } from '#shared/room/revert';
import type { RoomClient } from '#shared/sync/client';

/**
 * An import is the server's edit. The function that this gives calls back with the operation that takes it back,
 * once the layer's manifest is no longer `was`: the import's answer and its edit come by different ways, and
 * either may be first.
 */
export function watchImports(
  client: RoomClient,
): (layer: string, was: string | undefined, then: (inverse: Operation) => void) => void {
  /** For each layer, what takes back the last edit that gave it new data. */
  const arrivals = new Map<string, Operation>();
  let before = client.document;
  client.on('document', (after) => {
    for (const [id, { manifest }] of before.layers === after.layers ? [] : Object.entries(after.layers)) {
      if (manifest === before.layers[id]?.manifest) continue;
      const only = ({ layers, styles, settings }: typeof after): typeof after => ({
        ...after,
        // New columns drop the start camera.
        settings: { ...after.settings, camera: settings.camera },
        layers: layers[id] ? { [id]: layers[id] } : {},
        styles: styles[id] ? { [id]: styles[id] } : {},
      });
      arrivals.set(id, inverseOf({ before: only(before), after: only(after) }));
    }
    before = after;
  });

  return (layer, was, then) => {
    const stop = client.on('document', check);
    function check(): void {
      const inverse = arrivals.get(layer);
      if (!inverse || client.document.layers[layer]?.manifest === was) return;
      stop();
      then(inverse);
    }
    check();
  };
}
