"""What stored scores show when they are set side by side: across filters, seeds and controls."""
