"""One module for each kind of score. A new task subclasses loop.Task and joins evaluation.TASKS."""
