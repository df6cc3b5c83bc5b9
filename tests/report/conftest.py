import shutil

import pytest


@pytest.fixture
def folder(clinic_dir, tmp_path):
    return shutil.copytree(clinic_dir, tmp_path / "clinic")
