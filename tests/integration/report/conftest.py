import pytest

from tests.integration.browser import browser, find_chromium

VIEWS = ["overview", "rates", "tasks", "ontology", "tools", "policy", "mix", "audit"]


@pytest.fixture(scope="package")
def chromium():
    if not find_chromium():
        pytest.skip("Install Chromium, or set ENVGEN_CHROMIUM to its path.")
    with browser() as page:
        yield page


@pytest.fixture
def page(chromium):
    yield chromium
    assert chromium.problems() == []


@pytest.fixture(scope="package")
def written(cli, chromium):
    def write(folder, *flags):
        result = cli("report", folder, *flags)
        assert result.exit_code == 0, result.output
        return folder / "report.html"

    return write


def unfold(page):
    for _ in range(2):  # a rollout, then its calls
        page.run("document.querySelectorAll('details').forEach(node => node.open = true)")
        page.settle()
