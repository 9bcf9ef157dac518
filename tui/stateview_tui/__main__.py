"""`python -m stateview_tui` is the `stateview` command."""

from stateview_tui.cli import main

main()
