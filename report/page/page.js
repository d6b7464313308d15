{
  const chooser = document.getElementById("pair");

  const showPair = (id) => {
    const chosen = document.querySelector(`[data-pair="${Number(id)}"]`);
    if (!chosen) return;
    for (const panel of document.querySelectorAll("[data-pair]")) panel.hidden = panel !== chosen;
    chooser.value = id;
  };
  chooser?.addEventListener("change", () => showPair(chooser.value));

  const draw = async (figure) => {
    const spec = JSON.parse(figure.querySelector("script").textContent);
    const isMatrix = figure.dataset.figure === "matrix";
    const options = { actions: false, renderer: isMatrix ? "canvas" : "svg" };
    const { view } = await window.vegaEmbed(figure.querySelector(".chart"), spec, options);
    view.addEventListener("click", (_, item) => {
      if (!item?.datum?.pair_id) return;
      showPair(item.datum.pair_id);
      chooser.closest("aside").scrollIntoView({ behavior: "smooth", block: "nearest" });
    });
    figure.view = view;
  };

  // Labels are measured as they are drawn, so the font must be there first.
  await document.fonts.load('12px "Noto Sans JP"');
  for (const figure of document.querySelectorAll("figure")) await draw(figure);
  document.body.dataset.ready = "true";
}
