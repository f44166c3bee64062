"""Finding the words that one group of tweets uses differently from the others."""
