"""How a plugin says what one of Weka's classes means in ordframe."""


class WekaClass:
    """The flags of one of Weka's classes. The hook `ordframe_weka_classes` gives it its name."""
