"""Lets a Weka scheme stand wherever a model spec does."""

from ordframe.hookspecs import hookimpl


@hookimpl
def ordframe_model_from(spec: object) -> object:
    from ordframe.weka.schemes import is_scheme, parse_scheme

    return parse_scheme(spec) if isinstance(spec, str) and is_scheme(spec) else None
