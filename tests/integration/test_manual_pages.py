import pytest

from tests.release.test_manual import PAGES, QUICK, blocks, run_page

SLOW = [page for page in PAGES if page.name not in QUICK and blocks(page)]


@pytest.mark.parametrize("page", SLOW, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    run_page(page, tmp_path)
