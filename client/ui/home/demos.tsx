import type { VNode } from 'preact';
import { ART_SIZE, DEMO_ART } from './demo-art.ts';

const DEMOS = [
  ['field', 'Field of balls', 'Fly through it'],
  ['cube', 'Spinning cube', 'A ball at each corner'],
  ['molecule', 'Protein on DNA', 'A molecule to measure'],
  ['galaxy', 'Spiral galaxy', 'Stars in motion'],
] as const;

export function Demos({ onChoose }: { onChoose(demo: string, title: string): void }): VNode {
  return (
    <section class="stack">
      <h2>Try a demo</h2>
      <ul class="tiles">
        {DEMOS.map(([demo, title, text]) => (
          <li key={demo}>
            <button type="button" class="tile card" onClick={() => onChoose(demo, title)}>
              <svg
                class="tile-picture"
                viewBox={`0 0 ${ART_SIZE.width} ${ART_SIZE.height}`}
                aria-hidden="true"
              >
                <radialGradient id={`shine-${demo}`} cx="0.35" cy="0.3" r="0.75">
                  <stop stop-color="#ffffff" stop-opacity="0.55" />
                  <stop offset="0.4" stop-color="#808080" stop-opacity="0" />
                  <stop offset="1" stop-opacity="0.4" />
                </radialGradient>
                {DEMO_ART[demo].flatMap(({ x, y, radius, colour }) =>
                  [colour, `url(#shine-${demo})`].map((fill) => (
                    <circle key={`${x}${fill}${y}`} cx={x} cy={y} r={radius} fill={fill} />
                  )),
                )}
              </svg>
              <span class="tile-name clip">{title}</span>
              <span class="tile-text muted small clip">{text}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
