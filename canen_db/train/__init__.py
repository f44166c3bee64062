"""From a selection to a stored model: the spool, the streamer, the parameters and the engines."""
