"""The browser's scripts as one, since a component and an exported page can each hold only one."""

import re
from importlib.resources import files
from pathlib import Path

BROWSER = Path(__file__).with_name("browser")
STYLE = (BROWSER / "page.css").read_text(encoding="utf-8")
PLOTLY = files("plotly") / "package_data" / "plotly.min.js"

_IMPORT = re.compile(r'^import .* from "(.+)";\n', re.MULTILINE)


def script(entry: Path) -> str:
    """A module after all that it imports. No two of them may give one name to different things."""
    texts: dict[Path, str] = {}

    def gather(path: Path) -> None:
        text = path.read_text(encoding="utf-8")
        for name in _IMPORT.findall(text):
            imported = (path.parent / name).resolve()
            if imported not in texts:
                gather(imported)
        texts[path] = _IMPORT.sub("", text)

    gather(entry)
    return "\n".join(texts.values())
