import { residueKind } from '#shared/chemistry/atom-classes';
import { boxAround, boxCentre } from '#shared/projection/box';
import type { Vector } from '#shared/projection/camera';
import { distance } from '#shared/projection/vector';
import { composeView, toEyeSpace } from '#shared/projection/view';
import { tidyValue } from '#shared/query/quote';
import type { Change } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import type { BallDetails, SceneLayer } from '#shared/scene/scene';
import { hasPocket, POCKET_REACH, withoutPocket, withPocket } from '#shared/shapes/pocket';
import { MOST_LABELLED_COPIES, MOST_PARTS, type Part } from '#shared/style/style';
import { styleChange } from '../../state/restyle.ts';
import type { Workspace } from '../../state/workspace.ts';
import { layerOf } from '../common/balls.ts';
import { uncover } from '../common/look-at.ts';
import { partsOf } from '../select/parts.ts';
import { nextPicture } from '../select/selecting.ts';
import { atomsMatching, atomsNear, contactsBetween, residuesQuery, roleOf } from './atoms.ts';
import { hasChains } from './has-chains.ts';

/** In ångströms: how far before the centre's nearest atom the cut lies, and the room round the walls' inner face. */
const [CLEARANCE, MARGIN] = [2.5, 2];
/** A part lies in one layer and one copy, so contacts between two are measurements, whose ids start like this. */
const CONTACT_PREFIX = 'pocket-';

function setParts(id: string, parts: Part[]): Change {
  if (parts.length > MOST_PARTS) throw new Error(`a layer can have ${MOST_PARTS} parts. Delete some first.`);
  return styleChange(id, { parts });
}

/** The changes that take any pocket away. */
function closing(workspace: Workspace): Change[] {
  const contacts = Object.keys(workspace.document.value.measurements).filter((id) =>
    id.startsWith(CONTACT_PREFIX),
  );
  return [
    ...contacts.map((id): Change => ({ type: 'remove', collection: 'measurements', id })),
    ...workspace.scene.layers
      .filter((layer) => hasPocket(partsOf(workspace, layer)))
      .map((layer) => setParts(layer.id, withoutPocket(partsOf(workspace, layer)))),
  ];
}

/** Keeps the angles, from which the viewer has just seen the centre. */
function flyInto(workspace: Workspace, places: readonly Vector[]): void {
  const position = boxCentre(boxAround(places));
  const radius = Math.max(...places.map((place) => distance(place, position))) + POCKET_REACH + MARGIN;
  const from = workspace.camera.value;
  const camera = { ...from, position, focalLength: radius / Math.tan(from.fov / 2) };
  const view = composeView(camera, workspace.viewport.value, workspace.scene.drawable.up);
  const front = Math.min(...places.map((place) => toEyeSpace(view, place)[2])) - camera.focalLength;
  workspace.flyTo({ ...camera, near: front - CLEARANCE });
  uncover(workspace);
}

/** By its name and number, unless those come round again, as they do in a large simulation. */
async function centreQuery(workspace: Workspace, layer: SceneLayer, atom: BallDetails): Promise<string> {
  const named = residuesQuery(layer, [atom]);
  if (named === 'all') return named;
  // Where the file's serials repeat too, an atom is known by its row.
  const [id, serial] = [String(atom.ball.id), roleOf(workspace, atom, 'id')];
  const exact = `same residue as (${named} and ${serial && serial !== id ? 'row' : 'id'} ${tidyValue(id)})`;
  const [all, own] = await Promise.all(
    [named, exact].map((query) => workspace.scene.search(layer.id, null, query)),
  );
  return all.count === own.count ? named : exact;
}

function copiesOf(atoms: readonly BallDetails[]): string[] | undefined {
  const names = [...new Set(atoms.map(({ ball }) => ball.copy ?? ''))];
  return names.some(Boolean) ? names.slice(0, MOST_LABELLED_COPIES) : undefined;
}

/** Shows what surrounds an atom's residue, in one edit, and flies there. Chains in other layers and copies count too. */
export async function openPocket(workspace: Workspace, atom: BallDetails): Promise<void> {
  const layer = layerOf(workspace, atom.ball.layer);
  if (!layer) return;
  const query = await centreQuery(workspace, layer, atom);
  const centre = await atomsMatching(workspace, atom.ball, query);
  const inChain = ['protein', 'nucleic'].includes(residueKind(roleOf(workspace, atom, 'residueName')));
  const changes: Change[] = [];
  for (const other of workspace.scene.layers) {
    const isOwn = other.id === layer.id;
    const walls = hasChains(other) && !other.style.hidden ? await atomsNear(workspace, other, centre) : [];
    if (!isOwn && walls.length === 0) continue;
    const pocket = {
      ...(isOwn && { centre: query, inChain, alone: !hasChains(layer) }),
      near: isOwn ? undefined : residuesQuery(other, walls),
      copies: copiesOf(isOwn ? [atom, ...walls] : walls),
    };
    changes.push(setParts(other.id, withPocket(partsOf(workspace, other), pocket)));
    if (walls.length === 0) continue;
    for (const balls of await contactsBetween(workspace, centre, walls)) {
      const value = { author: workspace.author.value, createdAt: workspace.client.now(), balls };
      changes.push({ type: 'put', collection: 'measurements', id: CONTACT_PREFIX + randomId(), value });
    }
  }
  workspace.change([...closing(workspace), ...changes]);
  // Close-ups of a large molecule would hold up the making of the parts.
  await nextPicture(workspace);
  if (!workspace.scene.animated) await workspace.scene.settled();
  flyInto(
    workspace,
    [atom, ...centre].map(({ world }) => world),
  );
}

export function closePocket(workspace: Workspace): void {
  workspace.change(closing(workspace));
  workspace.fit();
}
