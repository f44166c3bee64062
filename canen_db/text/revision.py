# Raise this with any change to the steps, patterns or word lists that can change a token. Stored
# tokens are then made again, and the models trained on the old ones become stale.
REVISION = 1
