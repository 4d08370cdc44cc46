"""`ordframe info`."""

from ordframe.cli.options import DataFile, DataOptions, Json, with_data_options


@with_data_options
def info(file: DataFile, options: DataOptions, json: Json = False) -> None:
    """Show a file's attributes, missing values and class counts.

    Example: ordframe info arff_samples/mixed.arff
    """
    from ordframe.data.summary import summary
    from ordframe.report.console import print_json
    from ordframe.report.info import print_info

    show = print_json if json else print_info
    show(summary(options.load_ordered(file)))
