import type { ReactNode } from 'react';
import type { Picture } from '../../shared/query/timeline/picture';
import { Fate } from '../../shared/trace/decisions';
import type { Scales } from './scales';

export interface LayerProps {
  picture: Picture;
  scales: Scales;
}

const SHADES = 4;
/** In pixels. A square this small reads as a dot, and is far quicker to paint. */
const SPECK = 2.6;

/** The rows of a thinned picture, each the darker the more it stands for. */
export function Density({ picture: { density }, scales: { place } }: LayerProps): ReactNode {
  if (!density) return null;
  const { time, at, fate, rows } = density;
  const most = Math.log(rows.reduce((a, b) => Math.max(a, b), 4));
  const paths = Array.from({ length: 2 * SHADES }, (): string[] => []);
  rows.forEach((own, index) => {
    const { x, y } = place({ time: time[index]!, at: at[index]! });
    const shade = Math.round(((SHADES - 1) * Math.log(own)) / most);
    paths[shade + (fate[index] === Fate.Accepted ? SHADES : 0)]!.push(
      `M${x} ${y}h${SPECK}v${SPECK}h-${SPECK}z`,
    );
  });
  return (
    <g className="plot-density" transform={`translate(${-SPECK / 2} ${-SPECK / 2})`}>
      {paths.map((path, index) => (
        <path
          key={index}
          data-look={index < SHADES ? 'passed-over' : 'on-time'}
          d={path.join('')}
          fillOpacity={0.5 + (0.5 * (index % SHADES)) / (SHADES - 1)}
        />
      ))}
    </g>
  );
}
