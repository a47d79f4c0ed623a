// Follow the dashboard's own links without reloading: Streamlit reruns its script when the history moves.
if (!window.skillgrowLinks) {
  window.skillgrowLinks = true;
  document.addEventListener("click", (event) => {
    const link = event.target.closest('.sg a[href^="?"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const [from, to] = [location, link].map((place) => new URLSearchParams(place.search));
    history.pushState(null, "", link.href);
    dispatchEvent(new PopStateEvent("popstate"));
    if (["page", "case", "trace", "run", "draft", "rollback", "document", "tab"].some((name) => from.get(name) !== to.get(name))) {
      document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
    }
  });
}
