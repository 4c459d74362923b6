// Hands charts to Plotly, and tells what a click on one points at.

import { parameter } from "./address.js";

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };
const CLEAR = "rgba(0,0,0,0)";
const FINGER = 16; // pixels

const plotSizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    const drawnWidth = target.querySelector(".main-svg")?.clientWidth;
    if (!target.isConnected) plotSizes.unobserve(target);
    else if (drawnWidth && Math.abs(contentRect.width - drawnWidth) > 1) Plotly.relayout(target, { autosize: true });
  }
});

// While a slider is held, a chart that is out of sight waits until it comes into view.
const plotsInSight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    target.unseen = !isIntersecting;
    if (!target.isConnected) plotsInSight.unobserve(target);
    else if (isIntersecting && target.waiting) drawChart(target, ...target.waiting, false);
  }
});

export function drawChart(plot, chart, font, moving) {
  plot.style.height = `${chart.layout.height}px`;
  plot.waiting = moving && plot.unseen ? [chart, font] : null;
  if (!globalThis.Plotly || plot.waiting) return;
  const wanted = [chart.data, { ...chart.layout, font, paper_bgcolor: CLEAR, plot_bgcolor: CLEAR }];
  if (same(plot.drawn, wanted)) return;
  if (!plot.drawn) for (const watcher of [plotSizes, plotsInSight]) watcher.observe(plot);
  plot.drawn = wanted;
  Plotly.react(plot, ...forPlotly(wanted), CONFIG);
}

// Plotly writes to the objects that it is given, but leaves lists of plain values and aliases alone.
// It would take a copy of those for a change, and draw more than it must.
function forPlotly(value) {
  if (value === null || typeof value !== "object") return value;
  if (!Array.isArray(value)) {
    const entries = Object.entries(value).map(([key, item]) => [key, key === "labelalias" ? item : forPlotly(item)]);
    return Object.fromEntries(entries);
  }
  const items = value.map(forPlotly);
  return items.every((item, index) => item === value[index]) ? value : items;
}

function same(a, b) {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));
}

// The changes to the address that a click asks for: those of a mark under the finger, or else for
// each parameter the value whose place is nearest. A click beside the axes asks for none.
export function changesAt(plot, { clientX, clientY }) {
  const { layout, click, marks } = plot.node.chart;
  const box = plot.getBoundingClientRect();
  const [left, right] = [box.left + layout.margin.l, box.right - layout.margin.r];
  const [top, bottom] = [box.top + layout.margin.t, box.bottom - layout.margin.b];
  const pixel = (value, [low, high], from, to) => from + ((value - low) / (high - low)) * (to - from);
  const distance = (x, y) =>
    Math.hypot(
      x === undefined ? 0 : pixel(x, layout.xaxis.range, left, right) - clientX,
      y === undefined ? 0 : pixel(y, layout.yaxis.range, bottom, top) - clientY,
    );
  const touched = marks.filter(({ x, y }) => distance(x, y) <= FINGER);
  if (touched.length) return touched.toSorted((a, b) => distance(a.x, a.y) - distance(b.x, b.y))[0].go;
  const isOnLabels = clientX < left && Object.values(click).every(({ x }) => !x);
  if (clientY < top || clientY > bottom || clientX > right || (clientX < left && !isOnLabels)) return {};
  const nearest = ({ x, y, values }) => {
    const distances = values.map((_, at) => distance(x?.[at], y?.[at]));
    return values[distances.indexOf(Math.min(...distances))];
  };
  return Object.fromEntries(Object.entries(click).map(([key, places]) => [key, nearest(places)]));
}

export function saveImage(chart) {
  const layout = { ...chart.layout, ...chart.saved };
  const format = parameter("image")?.toLowerCase() === "svg" ? "svg" : "png";
  const size = { width: layout.width, height: layout.height, scale: 2 };
  Plotly.downloadImage(structuredClone({ data: chart.data, layout }), { format, filename: chart.file, ...size });
}
