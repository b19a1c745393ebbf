// Draws each section's charts. Names and values reach the page only as text nodes and on canvases.
"use strict";

const BLUE = "#1f66b0";
const PALE = "#1f66b033";
const ORANGE = "#d9730d";
const PERCENT = { callback: (share) => `${Math.round(100 * share)}%` };
const MAX_BARS = 12;
const MAX_CURVES = 8;

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.plugins.legend.labels.boxWidth = 12;
Chart.defaults.plugins.legend.labels.filter = (item) => Boolean(item.text);

function draw(place, title, note, config) {
  const add = (parent, tag) => parent.appendChild(document.createElement(tag));
  const figure = add(place, "figure");
  const caption = add(figure, "figcaption");
  caption.textContent = title;
  add(caption, "small").textContent = note;
  const canvas = add(add(figure, "div"), "canvas");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", title);
  new Chart(canvas, config);
}

function axis(text, more) {
  return { title: { display: Boolean(text), text }, ...more };
}

function plot(x, y, datasets) {
  return { type: "scatter", data: { datasets }, options: { scales: { x, y } } };
}

function dots(data) {
  return { data, pointRadius: data.length > 500 ? 1.5 : 2.5, backgroundColor: "#1f66b099", borderWidth: 0 };
}

function line(label, data, colour) {
  return { label, data, showLine: true, pointRadius: 0, borderColor: colour, borderWidth: 1.5, borderDash: [5, 4] };
}

function ends(values) {
  return [Math.min(...values), Math.max(...values)];
}

function drawValidation(place, { points, guess, coverage }) {
  const actual = ends(points.map((point) => point[0]));
  draw(place, "Predicted against actual", "Good predictions lie on the diagonal.",
    plot(axis("actual"), axis("predicted"), [
      dots(points.map(([label, mean]) => [label, mean])),
      line("perfect", actual.map((value) => [value, value]), "#566372"),
      line("naive guess", actual.map((value) => [value, guess]), ORANGE),
    ]));
  const predicted = ends(points.map((point) => point[1]));
  const guides = (coverage ? [-1.96, 1.96] : [0]).map((level) =>
    line(level > 0 ? "95% interval" : "", predicted.map((value) => [value, level]), ORANGE));
  draw(place, "Residuals", "They should show no trend and no funnel.",
    plot(axis("predicted"), axis(coverage ? "error, in standard deviations" : "actual less predicted"),
      [dots(points.map(([, mean, error]) => [mean, error])), ...guides]));
  if (coverage) {
    const share = { min: 0, max: 1, ticks: PERCENT };
    draw(place, "Interval coverage", "Below the diagonal, the model is overconfident.",
      plot(axis("promised", share), axis("found", share), [
        { data: coverage, showLine: true, borderColor: BLUE, backgroundColor: BLUE },
        line("honest", [[0, 0], [1, 1]], "#566372"),
      ]));
  }
}

function drawImportance(place, indices) {
  const top = [...indices].sort((one, other) => other.total - one.total).slice(0, MAX_BARS);
  const bars = (label, key, colour) => ({ label, data: top.map((index) => index[key]), backgroundColor: colour });
  const error = Math.max(...top.map((index) => index.totalError));
  draw(place, "Input importance", `Shares of the variance, to within about ${(200 * error).toFixed(1)} points.`, {
    type: "bar",
    data: {
      labels: top.map((index) => index.input),
      datasets: [bars("alone", "firstOrder", BLUE), bars("with interactions", "total", "#9cc0e6")],
    },
    options: {
      indexAxis: "y",
      scales: { x: { ticks: PERCENT }, y: { ticks: { autoSkip: false } } },
    },
  });
}

function drawEffects(place, effects) {
  const [suggestedMin, suggestedMax] = ends(effects.flatMap(({ points }) => points.flatMap((p) => [p.lower, p.upper])));
  const y = axis("average prediction", { suggestedMin, suggestedMax, beginAtZero: false });
  for (const { input, points, dated } of effects) {
    const series = (key) => points.map((point) => ({ x: point.value, y: point[key] }));
    const band = points.some((point) => point.upper > point.lower) ? "95% band" : "";
    const dates = { callback: (days) => new Date(days * 864e5).toISOString().slice(0, 10), maxTicksLimit: 4 };
    const ticks = { includeBounds: false, ...(dated ? dates : {}) };
    draw(place, `Main effect of ${input}`, "Averaged over the other inputs.", typeof points[0].value === "string"
      ? {
        type: "bar",
        data: {
          labels: points.map((point) => point.value),
          datasets: [
            { type: "line", data: points.map((point) => point.mean), showLine: false, backgroundColor: BLUE },
            { label: band, data: points.map((point) => [point.lower, point.upper]), backgroundColor: PALE },
          ],
        },
        options: { scales: { y } },
      }
      : plot(axis("", { min: points[0].value, max: points.at(-1).value, ticks }), y, [
        { data: series("mean"), showLine: true, pointRadius: 0, borderColor: BLUE },
        { data: series("lower"), showLine: true, pointRadius: 0, borderWidth: 0 },
        { label: band, data: series("upper"), showLine: true, pointRadius: 0, borderWidth: 0, fill: "-1", backgroundColor: PALE },
      ]));
  }
}

const sections = document.querySelectorAll("section");
JSON.parse(document.getElementById("data").textContent).forEach((data, index) => {
  const part = (name) => sections[index].querySelector(`[data-part=${name}]`);
  if (data.points) {
    drawValidation(part("validation"), data);
  }
  if (data.sensitivity) {
    drawImportance(part("sensitivity"), data.sensitivity.indices);
    drawEffects(part("sensitivity"), data.sensitivity.mainEffects.slice(0, MAX_CURVES));
  }
});
