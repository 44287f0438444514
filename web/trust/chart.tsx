import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

type Charts = typeof import("./charts.js");

/** Holds a chart, and draws it again at each new width. */
export function Chart({ draw }: { draw(charts: Charts, width: number): Element }): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (holder.current) observer.observe(holder.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (width > 0) import("./charts.js").then((charts) => holder.current?.replaceChildren(draw(charts, width)));
  }, [draw, width]);
  return <div class="chart" ref={holder} />;
}
