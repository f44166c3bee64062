"""From a tweet's text to sentences of words: the profiles, their steps, and the stored tokens."""
