import pytest

from tests.host.serving import serving


@pytest.fixture(scope="package")
def server(clinic_dir):
    """Two workers, so that about half of all requests are handed to the episode's owner."""
    with serving(clinic_dir, "--workers", 2, "--allow-host", "envs.test") as running:
        yield running


@pytest.fixture
def task(clinic):
    return clinic.tasks[0]
