import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { readArrivals } from '#shared/live/requests';
import type { FrameArrival } from '#shared/protocol/live';
import type { LiveNotice } from '#shared/protocol/notices';
import { classes } from '../../widgets/button.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { formatAge, hasStopped } from './live-age.ts';

const TICK_MS = 500;

interface LiveStateProps extends ToolProps {
  stream: LiveNotice;
  /** What to say in place of how the stream is doing, when the picture does not follow it. */
  apart?: string;
}

/** When the frame that is drawn reached the server. Undefined until that is known. */
function useArrivalTime({ workspace: { client, feed }, stream, apart }: LiveStateProps): number | undefined {
  const { layer } = stream;
  const shown = feed.shown.get(layer);
  const [history, setHistory] = useState<FrameArrival[]>([]);
  const isListed = shown !== undefined && shown.sequence <= (history.at(-1)?.sequence ?? -1);
  // A frame that was fetched from the history did not come with a notice of its time.
  const mustAsk = Boolean(apart) && shown !== undefined && shown.at === undefined && !isListed;
  useEffect(() => {
    if (mustAsk) readArrivals(client, layer).then(setHistory, () => {});
  }, [client, layer, mustAsk]);
  if (!shown || !isListed) return shown?.at;
  return shown.at ?? (history.findLast(({ sequence }) => sequence <= shown.sequence) ?? history[0]).at;
}

/** Says whether frames still come, and how old the one on show is. */
export function LiveState(props: LiveStateProps): VNode {
  const { workspace, stream, apart } = props;
  const { client, feed } = workspace;
  const [, setTicks] = useState(0);
  useEffect(() => {
    const refresh = (): void => setTicks((ticks) => ticks + 1);
    const [timer, stop] = [setInterval(refresh, TICK_MS), feed.onChange(refresh)];
    return () => {
      clearInterval(timer);
      stop();
    };
  }, [feed]);
  const [arrivedAt, now] = [useArrivalTime(props), client.now()];
  const state = apart ?? (workspace.away.value ? 'Offline' : hasStopped(stream, now) ? 'Stopped' : 'Live');
  return (
    <span class={classes('live-state', state === 'Live' && 'running')}>
      <strong class="clip">{state}</strong>
      <span class="muted numeric small">
        {arrivedAt === undefined ? '…' : formatAge(now - arrivedAt, state !== 'Live')}
      </span>
    </span>
  );
}
