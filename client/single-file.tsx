// The page as it starts in an HTML file that holds a room.
import { render } from 'preact';
import './widgets/base.css';
import './widgets/widgets.css';
import { readAddress } from './state/browser/address.ts';
import { openStaticClient } from './state/static-client.ts';
import './state/browser/theme.ts';
import './ui/app.css';
import { RoomPage } from './ui/room-page.tsx';

const thinned = document.querySelector<HTMLMetaElement>('meta[name=description]')?.content ?? '';

addEventListener('hashchange', () => location.reload());
render(
  <RoomPage address={readAddress(location.href)} enter={openStaticClient} file={{ thinned }} />,
  document.body,
);
