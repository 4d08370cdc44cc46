"""`ordframe plugins`."""

from ordframe.cli.options import Json


def plugins(json: Json = False) -> None:
    """List the measures, learners, wrappers and metrics, and any plugin that is broken.

    Example: ordframe plugins
    """
    from ordframe.report.console import print_json
    from ordframe.report.plugins import catalogue, show_catalogue

    (print_json if json else show_catalogue)(catalogue())
