import sys
from pathlib import Path

import mosaic
from benchmarks.markdown import print_tables
from benchmarks.replication import languages, later, paper, rivals, wider

if __name__ == "__main__":
    children = list(mosaic.open_results(mosaic.MANCHESTER).values())
    tables = [
        *paper.build_tables(children),
        *later.build_tables(children),
        *languages.build_tables(children),
    ]
    corpora = Path(sys.argv[1]).parent if sys.argv[1:] else None  # also has Adam's and Eve's zips
    tables += [*wider.build_tables(children, corpora), *rivals.build_tables(children)]
    # Saved results count only analysed utterances, so the full output needs transcripts.
    for path in sys.argv[1:]:
        tables.append(
            ("Output by pass", later.build_output_by_pass_table(mosaic.load_corpus(path)))
        )
    print_tables(tables)
