import type { Change } from '#shared/room/document';
import { hasLasso } from '#shared/scene/lasso-query';
import type { SceneLayer } from '#shared/scene/scene';
import { SHAPES, shapesFor } from '#shared/shapes/shapes';
import { MOST_PARTS, type Part } from '#shared/style/style';
import { editedLayer, editedPart } from '../../state/panel-focus.ts';
import { styleChange } from '../../state/restyle.ts';
import type { Workspace } from '../../state/workspace.ts';
import { layerOf } from '../common/balls.ts';

/** They stand out on element colours and on the colour maps, and from each other. */
const PART_COLOURS = ['#f0369b', '#ff8c1a', '#12b886', '#9b5cf6', '#f5d90a', '#00b8d9'];
const LONGEST_NAME = 60;

/** A layer's parts as its style lists them, or would. The scene takes up a change only with its next picture. */
export function partsOf({ document }: Workspace, layer: SceneLayer): Part[] {
  return document.value.styles[layer.id]?.parts ?? layer.parts.map(({ given }) => given);
}

export function nameForQuery(query: string): string {
  if (hasLasso(query)) return 'Selection';
  return query.length > LONGEST_NAME ? `${query.slice(0, LONGEST_NAME)}…` : query;
}

/** A look that shows at once: atoms beside a tube or thin sticks, and otherwise the layer's shape in a new colour. */
function standOut(layer: SceneLayer): Pick<Part, 'shape' | 'colour'> {
  const shape = layer.parts.find(({ hidden }) => !hidden)?.shape ?? 'balls';
  if (SHAPES[shape].tubeRadius) {
    const hasBonds = shapesFor(layer.frame, layer.dataset.description).includes('ball-and-stick');
    return { shape: hasBonds ? 'ball-and-stick' : 'balls' };
  }
  const taken = layer.parts.map(({ colour }) => colour.by === 'fixed' && colour.colour);
  const colour = PART_COLOURS.find((hex) => !taken.includes(hex)) ?? PART_COLOURS[0];
  return { shape, colour: { by: 'fixed', colour } };
}

/** Shows a layer's settings, and among them those of the part at `place`. */
export function editLayer({ panel }: Workspace, layer: string, place?: number): void {
  editedLayer.value = layer;
  editedPart.value = place === undefined ? null : { layer, place };
  panel.value = 'layers';
}

/** Adds a part to each of some layers, in one edit with any `others`, and shows the settings of the first. */
export function addParts(
  workspace: Workspace,
  wanted: readonly (readonly [layer: string, part: Pick<Part, 'name' | 'query' | 'ids'>])[],
  others: readonly Change[] = [],
): void {
  const lists = wanted.flatMap(([id, part]) => {
    const layer = layerOf(workspace, id);
    return layer ? [{ id, parts: [...partsOf(workspace, layer), { ...part, ...standOut(layer) }] }] : [];
  });
  if (lists.length === 0) return;
  if (lists.some(({ parts }) => parts.length > MOST_PARTS)) {
    workspace.say(`A layer can have ${MOST_PARTS} parts. Delete one to make another.`, 'error');
    return;
  }
  workspace.change([...lists.map(({ id, parts }) => styleChange(id, { parts })), ...others]);
  editLayer(workspace, lists[0].id, lists[0].parts.length - 1);
}
