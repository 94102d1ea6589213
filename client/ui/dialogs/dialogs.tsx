import type { VNode } from 'preact';
import type { OpenRoom } from '../../state/open-room.ts';
import './dialogs.css';
import { HelpDialog } from './help-dialog.tsx';
import { HtmlDialog } from './html-dialog.tsx';
import { MovieDialog } from './movie-dialog.tsx';
import { shownDialog } from './open-dialog.ts';
import { PeopleDialog } from './people-dialog.tsx';
import { PictureDialog } from './picture-dialog.tsx';
import { ShareDialog } from './share-dialog.tsx';

const DIALOGS = {
  share: ShareDialog,
  people: PeopleDialog,
  picture: PictureDialog,
  movie: MovieDialog,
  html: HtmlDialog,
  help: HelpDialog,
};

export function Dialogs({ room }: { room: OpenRoom }): VNode | null {
  const Shown = shownDialog.value && DIALOGS[shownDialog.value];
  return Shown && <Shown room={room} />;
}
