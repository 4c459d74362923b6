"""Serving the dashboard on this machine alone."""

import socket
import sys
from collections.abc import Sequence
from contextlib import suppress

from click import Abort
from streamlit.web import cli

from mosaic.dashboard.host import HOST
from mosaic.errors import MosaicError
from mosaic.paths import PROJECT_DIRECTORY
from mosaic.results.dataset import Dataset

ADDRESS = "127.0.0.1"
USUAL_PORTS = range(8501, 8601)


def serve(
    arguments: Sequence[str], dataset: Dataset, child: str | None, group_by: str, port: int | None
) -> None:
    ports = [port] if port else USUAL_PORTS
    free_port = next(filter(_is_free, ports), None)
    if free_port is None:
        raise MosaicError(f"port {port or USUAL_PORTS[0]} is in use; choose another with --port")
    HOST.run_locally(arguments, dataset, child, group_by)
    print(f"MOSAIC is at http://{ADDRESS}:{free_port} (Ctrl+C stops it).", file=sys.stderr)
    flags = [
        f"--server.address={ADDRESS}",
        f"--server.port={free_port}",
        # Another site must not reach the transcripts by pointing its own name at this machine.
        f"--server.allowedHosts={ADDRESS}",
        "--server.allowedHosts=localhost",
        f"--server.disconnectedSessionTTL={10**9}",  # uploads outlast a closed lid, however long
    ]
    with suppress(Abort):  # Ctrl+C is how it is meant to end
        cli.main(
            ["run", str(PROJECT_DIRECTORY / "app.py"), *flags], "streamlit", standalone_mode=False
        )


def _is_free(port: int) -> bool:
    try:
        socket.create_server((ADDRESS, port)).close()
    except OSError:
        return False
    return True
