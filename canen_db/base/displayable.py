"""The base class of results that `print` and a notebook show as the command line does."""


class Displayable:
    # These are the only imports from a later package. They run only when a result is shown.

    def __str__(self) -> str:
        from canen_db.present import description

        return description.as_text(self)

    def _repr_html_(self) -> str:
        from canen_db.present import description

        return description.as_html(self)
