import { colourOf } from './canvas.ts';

/** In CSS pixels. */
const [MARGIN, LINE, ROW, TABLE_WIDTH, NAME_WIDTH, NUMBER_WIDTH] = [10, 24, 22, 440, 240, 100];
const TYPEFACE = 'Inter, system-ui, sans-serif';

/** What stands between a picture's title and its caption. It draws from the origin, in CSS pixels. */
interface Figure {
  width: number;
  height: number;
  /** The picture's pixels for one of them. */
  scale: number;
  draw(context: CanvasRenderingContext2D): void;
}

function plotFigure(plot: HTMLCanvasElement): Figure {
  const { clientWidth: width, clientHeight: height } = plot;
  return {
    width,
    height,
    scale: plot.width / width,
    draw: (context) => context.drawImage(plot, 0, 0, width, height),
  };
}

/** Every row of a makeup's tables, also those that are scrolled out of sight. */
function tableFigure(rows: HTMLTableRowElement[]): Figure {
  function draw(context: CanvasRenderingContext2D): void {
    const [bar, muted, plain] = ['accent-soft', 'muted', 'text'].map(colourOf);
    context.font = `12px ${TYPEFACE}`;
    for (const [place, row] of rows.entries()) {
      const [name, ...numbers] = row.cells;
      const [top, baseline] = [place * ROW, place * ROW + 15];
      const percent = Number.parseFloat(name.style.getPropertyValue('--share')) || 0;
      context.fillStyle = bar;
      context.fillRect(0, top + 1, (NAME_WIDTH * percent) / 100, ROW - 2);
      context.fillStyle = row.closest('thead') ? muted : plain;
      context.textAlign = 'left';
      context.fillText(name.textContent, 4, baseline, NAME_WIDTH - 8);
      context.textAlign = 'right';
      for (const [column, { textContent }] of numbers.entries())
        context.fillText(textContent, NAME_WIDTH + (column + 1) * NUMBER_WIDTH, baseline, NUMBER_WIDTH - 8);
    }
  }
  return { width: TABLE_WIDTH, height: rows.length * ROW, scale: 2, draw };
}

/** What a chart's card shows, on its own ground and without its buttons. */
export function drawChartPicture(card: HTMLElement, title: string): Promise<Blob | null> {
  const plot = card.querySelector('canvas');
  const { width, height, scale, draw } = plot
    ? plotFigure(plot)
    : tableFigure([...card.querySelectorAll('tr')]);
  const caption = card.querySelector('.chart-caption')?.textContent ?? '';
  const foot = height + MARGIN + (caption ? 2 : 1) * LINE;
  const canvas = Object.assign(document.createElement('canvas'), {
    width: scale * (width + 2 * MARGIN),
    height: scale * foot,
  });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.fillStyle = colourOf('surface');
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(scale, scale);
  context.fillStyle = colourOf('text');
  context.font = `600 13px ${TYPEFACE}`;
  context.fillText(title, MARGIN, LINE - MARGIN / 2, width);
  context.font = `11px ${TYPEFACE}`;
  context.fillText(caption, MARGIN, foot - MARGIN, width);
  context.translate(MARGIN, LINE + MARGIN / 2);
  draw(context);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
