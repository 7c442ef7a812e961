import { useMergedRef, useResizeObserver } from '@mantine/hooks';
import { type PlotOptions, plot } from '@observablehq/plot';
import { useEffect, useRef } from 'react';
import { INK } from '../theme.ts';

/** A plot as wide as its place. It is drawn again when `options` is another object. */
export function Figure({ label, options }: { label: string; options: PlotOptions }) {
  const [observe, { width }] = useResizeObserver<HTMLDivElement>();
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (width === 0) return;
    const drawing = plot({ width, style: { color: INK.muted, fontSize: '12px' }, ...options });
    drawing.ariaHidden = 'true';
    ref.current?.append(drawing);
    return () => drawing.remove();
  }, [width, options]);
  return (
    <div
      ref={useMergedRef(ref, observe)}
      role="img"
      aria-label={label}
      style={{ height: options.height }}
    />
  );
}
