import shutil

import pytest
from playwright.sync_api import sync_playwright

VERDICTS = "reports/verdicts.json"


@pytest.mark.system
def test_the_report_is_whole_in_a_browser_and_fetches_nothing(trained, tmp_path):
    alone = tmp_path / "report.html"
    shutil.copy(trained / "reports/report.html", alone)
    requests, errors = [], []
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("google-chrome")
        page = playwright.chromium.launch(executable_path=program).new_page(offline=True)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(alone.as_uri())
        widths = page.eval_on_selector_all("img", "all => all.map(image => image.naturalWidth)")
        assert "every gate passed" in page.inner_text("h1")
        assert page.locator("#gates .passed").count() == len(trained.read(VERDICTS)["verdicts"])
        assert "voxels" in page.inner_text("#timing")
    assert len(widths) == 5  # the curve, two misses and two false positives
    assert min(widths) > 300
    assert (requests, errors) == ([alone.as_uri()], [])
