"""The base class of results that a notebook can show."""


class Displayable:
    def _repr_html_(self) -> str:
        # This is the one import from a later package. It runs only when a notebook asks.
        from canen_db.present import notebook

        return notebook.result_as_html(self)
