import errno
from pathlib import Path

import pytest
from numba.core import caching, config

from ordframe.runtime.compiled import kernel


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Return a function that makes the same kernel anew, as another process would."""
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path))

    def new_kernel():
        def doubled(x):
            return 2 * x

        return kernel(doubled)

    return new_kernel


def overwritten(raw):
    middle = len(raw) // 3
    return raw[:middle] + bytes(40) + raw[middle + 40 :]


def no_room(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [lambda raw: b"", lambda raw: raw[:-30], overwritten])
def test_a_damaged_file_is_compiled_again_and_replaced(start, tmp_path, ending, damage):
    start()(1)
    [file] = tmp_path.rglob(f"*.{ending}")
    file.write_bytes(damage(file.read_bytes()))
    again, later = start(), start()
    assert (again(2), later(3)) == (4, 6)
    assert (len(again.stats.cache_hits), len(later.stats.cache_hits)) == (0, 1)


def test_a_full_disk_does_not_stop_a_kernel(start, monkeypatch):
    monkeypatch.setattr(caching.IndexDataCacheFile, "_open_for_write", no_room)
    assert start()(2) == 4


def test_code_for_other_types_is_not_loaded_after_half_a_write(start, tmp_path, monkeypatch):
    start()(1)
    Path.unlink(*tmp_path.rglob("*.nbi"))
    monkeypatch.setattr(caching.IndexDataCacheFile, "_save_data", no_room)
    assert [start()(1.25), start()(1.25)] == [2.5, 2.5]
