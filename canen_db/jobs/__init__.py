"""Training the models that are missing, on this machine or on a cluster."""
