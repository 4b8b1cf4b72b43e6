"""Starts the dashboard's server."""

import socket
from importlib.util import find_spec
from pathlib import Path

from famhouse.core.console import log
from famhouse.errors import UsageError
from famhouse.warehouse import Warehouse

LOOPBACK = ("127.0.0.1", "localhost", "::1")
# Flags, so that they win over any Streamlit settings that the user keeps for other apps.
SETTINGS = {
    "browser.gatherUsageStats": "false",
    "client.showErrorLinks": "false",
    "client.toolbarMode": "minimal",
    # Widgets take their values from the URL, and the pager has a default besides.
    "global.disableWidgetStateDuplicationWarning": "true",
    # The welcome message looks the machine's address up on the internet.
    "logger.hideWelcomeMessage": "true",
    "logger.level": "warning",
    "runner.magicEnabled": "false",
    "server.enableCORS": "true",
    "server.fileWatcherType": "none",
    "server.headless": "true",
    "theme.baseFontSize": "15",
    # With a colour for each, the theme is the one that the browser prefers.
    "theme.dark.primaryColor": "#3d9bd6",
    "theme.light.primaryColor": "#0072b2",
}


def serve(warehouse: Warehouse, host: str, port: int) -> None:
    """Serve the dashboard until the process is interrupted."""
    warehouse.folder.require()
    if not find_spec("streamlit"):
        raise UsageError('the dashboard needs Streamlit: in famhouse\'s folder, run `pip install ".[dashboard]"`')
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise UsageError(
            f"cannot listen on {host}, port {port} ({error.strerror}): try another --port or --host"
        ) from None
    flags = [f"--{name}={value}" for name, value in SETTINGS.items()]
    flags += [f"--server.address={host}", f"--server.port={port}"]
    if host in LOOPBACK:
        # A web page elsewhere could otherwise point its own name at the loopback address, and read the warehouse.
        flags += [f"--server.allowedHosts={name}" for name in LOOPBACK]
    else:
        log.warning(f"There is no login: anyone who can reach {host} can read the whole warehouse")
    log.info(f"The dashboard is at http://{f'[{host}]' if ':' in host else host}:{port} until you press Ctrl-C")

    from streamlit.web.cli import main

    from famhouse.dashboard.summaries import prepare

    prepare(warehouse)
    limits = warehouse.resources
    script = Path(__file__).with_name("app.py")
    main(["run", str(script), *flags, "--", str(warehouse.path), str(limits.threads), str(limits.memory)])
