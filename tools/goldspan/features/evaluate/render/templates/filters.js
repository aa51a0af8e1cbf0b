const control = (id) => document.getElementById(id);

control("metric")?.addEventListener("change", (event) => {
  for (const chart of document.querySelectorAll("[data-metric]")) {
    chart.hidden = chart.dataset.metric !== event.target.value;
  }
});

// The retrieved text is left out of the search: it would match most words.
const failures = [...document.querySelectorAll(".failure")].map((element) => ({
  element,
  text: [...element.querySelectorAll("summary, .facts")].map((part) => part.textContent).join(" ").toLowerCase(),
  slices: Object.entries(JSON.parse(element.dataset.slices)).flatMap(([field, values]) =>
    values.map((value) => `${field}=${value}`),
  ),
}));

document.querySelector(".filters")?.addEventListener("input", () => {
  const words = control("words").value.toLowerCase().split(/\s+/);
  const layer = control("layer").value;
  const wanted = [control("slice").value, control("risky").checked && "hallucination_risk=high"].filter(Boolean);
  for (const { element, text, slices } of failures) {
    element.hidden = !(
      (!layer || element.dataset.layer === layer) &&
      wanted.every((slice) => slices.includes(slice)) &&
      words.every((word) => text.includes(word))
    );
  }
  control("shown").textContent = `${failures.filter(({ element }) => !element.hidden).length} of ${failures.length}`;
});
