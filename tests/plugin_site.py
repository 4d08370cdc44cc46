import importlib
import tomllib
from textwrap import dedent

from ordframe import registry


class Site:
    """A folder on `sys.path` that holds plugins as pip would leave them."""

    def __init__(self, folder, monkeypatch):
        self.folder = folder
        self._monkeypatch = monkeypatch
        folder.mkdir()
        monkeypatch.syspath_prepend(folder)
        self._reload()

    def install(self, distribution, source):
        """Install one module as a plugin."""
        module = distribution.replace("-", "_")
        (self.folder / f"{module}.py").write_text(f"import ordframe as of\n{dedent(source)}")
        self._declare(distribution, {distribution: module})

    def install_project(self, folder):
        """Install a project by its pyproject.toml, as `pip install -e` does."""
        project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        self._monkeypatch.syspath_prepend(folder / "src" if (folder / "src").exists() else folder)
        self._declare(project["name"], project["entry-points"]["ordframe"])

    def _declare(self, distribution, points):
        info = self.folder / f"{distribution.replace('-', '_')}-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1\n")
        lines = [f"{name} = {module}" for name, module in points.items()]
        (info / "entry_points.txt").write_text("\n".join(["[ordframe]", *lines]))
        self._reload()

    def _reload(self):
        importlib.invalidate_caches()
        self._monkeypatch.setattr(registry, "_plugins", registry._Plugins())
        for kind in registry.REGISTRIES:
            self._monkeypatch.setattr(kind, "_entries", {})
