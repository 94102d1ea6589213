import { encodeColumns } from '#shared/chunks/writing/encode-columns';
import { idColumn } from '#shared/data/id-finder';
import { nameBlob } from '#shared/sync/name-blob';
import type { HeadlessTab } from './headless-tab.ts';
import { patch, put } from './records.ts';

export const LAYER = 'balls';
const KINDS = ['a', 'b', 'c'];
/** The classes of the layer's balls, which lie in this order along x. */
export const CLASSES = { kind: [...KINDS, 'a'], side: ['left', 'left', 'right', 'right'] };

/** What a tab's controls offer just now, by name. */
export function actionsOf(tab: HeadlessTab, random: () => number): Record<string, () => unknown> {
  const { page, viewing, asking, noting } = tab;
  const { following } = page;
  const pick = (records: object) => Object.keys(records)[Math.floor(random() * Object.keys(records).length)];
  const { views, notes, selections } = page.document.value;
  const [view, note, selection] = [views, notes, selections].map(pick);
  const [edits, presents] = [page.canEdit.value, page.presenting.value];
  const number = Math.ceil(random() * 1000) / 1000;
  const ball = { layer: LAYER, id: Math.floor(random() * 3) };
  const wayBack = following.wayBack.value;
  const question = asking.question.value;
  const restyle = (fields) => page.change([patch('styles', LAYER, fields)]);
  const hide = () => {
    const ids = page.keepBlob(nameBlob(encodeColumns([idColumn([ball.id, 1000 * number + 3])])));
    const value = { author: page.author.value, layer: LAYER, ids, count: 1, effect: 'hide' };
    page.change([put('selections', `hidden-${number}`, value)]);
  };
  const offered = {
    resize: () => restyle({ scale: 1 + number }),
    fade: () => restyle({ opacity: number }),
    recolour: () => restyle({ colour: { by: 'class', column: number < 0.5 ? 'kind' : 'side' } }),
    hideClass: () => restyle({ filters: [{ by: 'class', column: 'kind', hidden: [KINDS[ball.id]] }] }),
    flipLayer: () => restyle({ hidden: number < 0.3 }),
    hide,
    showAgain:
      selection && (() => page.change([{ type: 'remove', collection: 'selections', id: selection }])),
    flipSwitch: edits && (() => page.chooseAudience(page.audience.value === 'me' ? 'everyone' : 'me')),
    seeRoom: page.differs.value && following.seeRoom,
    drag: () => page.flyTo({ ...page.camera.value, pan: number }),
    post: edits && (() => noting.post({ place: [0, 0, 0], ball: null, follows: false }, `Note ${number}`)),
    reply: edits && note && (() => noting.reply(note, `Reply ${number}`)),
    deleteNote: edits && note && (() => noting.remove(note)),
    saveView: edits && viewing.save,
    openView: view && (() => viewing.open(view)),
    deleteView: edits && viewing.views.value.length > 2 && (() => viewing.remove(view)),
    closeCaption: viewing.opened.value && viewing.close,
    tour: !presents && view && viewing.startTour,
    present: edits && !presents && viewing.present,
    callBack: presents && following.callBack,
    end: presents && number < 0.3 && following.endPresentation,
    goBack: wayBack && (() => following.follow(wayBack.id)),
    ask: edits && (!question || question.revealed) && (() => asking.ask(`Question ${number}`)),
    answer: asking.answering.value && (() => asking.answer(ball)),
    reveal: edits && question && !question.revealed && asking.reveal,
    dismissQuestion: asking.onShow.value && asking.dismiss,
    undo: page.canUndo.value && page.undo,
    redo: page.canRedo.value && page.redo,
  };
  return Object.fromEntries(Object.entries(offered).filter(([, action]) => action));
}
