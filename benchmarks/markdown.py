"""Markdown output for the tables in the docs."""

from collections.abc import Iterable

import pandas as pd

TitledTable = tuple[str, pd.DataFrame]
"""A heading in the docs, and a table in that section."""


def format_markdown_table(table: pd.DataFrame) -> str:
    rows: list[list[object]]
    rows = [list(table.columns), ["---"] * len(table.columns), *table.to_numpy().tolist()]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def print_tables(tables: Iterable[TitledTable]) -> None:
    print(
        *(f"## {heading}\n\n{format_markdown_table(table)}" for heading, table in tables),
        sep="\n\n",
    )
