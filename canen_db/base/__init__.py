"""What every package uses: errors, messages, digests and array types."""
