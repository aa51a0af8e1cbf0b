"""goldspan's pages, opened in a real Chromium with no network."""

import shutil

import pytest

MARKUP = "</script><script>document.title='ran'</script><img src=x> a<b 𠮷🚀 {{ 7*7 }} '\""
# WCAG's contrast of every visible badge, from the colours as they are drawn.
_CONTRASTS = """() => {
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const light = (colour) => {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((v) => v / 255)
      .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  return "plain good bad doubt ingestion retrieval generation behavior permission".split(" ").map((tone) => {
    const badge = document.body.appendChild(document.createElement("span"));
    badge.className = `badge ${tone}`;
    const ratio = light(getComputedStyle(badge).color) / light(getComputedStyle(badge).backgroundColor);
    return Math.max(ratio, 1 / ratio);
  });
}"""


class Tab:
    """One open page. What it does not define goes to Playwright's page."""

    def __init__(self, page, path, view):
        self.page, self.address, self.requests, self.errors = page, path.as_uri(), [], []
        page.on("request", lambda request: self.requests.append(request.url.partition("#")[0]))
        page.on("console", self.errors.append)
        page.on("pageerror", self.errors.append)
        page.goto(self.address + view)

    def __getattr__(self, name):
        return getattr(self.page, name)

    def texts(self, selector):
        return self.page.locator(selector).all_inner_texts()

    @property
    def listed(self):
        return self.texts(".item > summary code")

    @property
    def statuses(self):
        return dict(zip(self.listed, self.texts(".item > summary > .badge"), strict=True))

    def item(self, item_id):
        """Follows the link to an item, and gives its open row."""
        self.page.goto(f"{self.address}#item={item_id}")
        self.page.wait_for_selector(f".item[open] > summary code:text-is('{item_id}')")
        return self.page.locator(".item[open]")

    def contrasts(self):
        return self.page.evaluate(_CONTRASTS)

    def fits_a_phone(self):
        self.page.set_viewport_size({"width": 390, "height": 800})
        return self.page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.fixture(scope="module")
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (
        program := next(
            filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
        )
    ):
        pytest.skip("no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def browser(chromium):
    """Opens a file. No page may load anything else, or raise an error."""
    context, tabs = chromium.new_context(offline=True), []

    def open_page(path, view=""):
        tabs.append(Tab(context.new_page(), path, view))
        return tabs[-1]

    yield open_page
    context.close()
    for tab in tabs:
        assert (set(tab.requests), tab.errors) == ({tab.address}, []), (tab.requests, tab.errors)
