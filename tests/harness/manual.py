"""The example files, commands and entry points, extracted from docs/extending.md."""

import re
import shlex

from mosaic.paths import PROJECT_DIRECTORY

TEXT = (PROJECT_DIRECTORY / "docs" / "extending.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"```python\n# (\S+)\n(.*?)```", TEXT, re.DOTALL))
COMMANDS = [shlex.split(line) for line in re.findall(r"^mosaic (.*)", TEXT, re.MULTILINE)]
[ENTRY_POINTS] = re.findall(r"```toml\n(.*?)```", TEXT, re.DOTALL)


def write_files(directory):
    for name, source in FILES.items():
        (directory / name).write_text(source, encoding="utf-8")
