"""The noise filter of Li et al. (2017): its rules, their settings, and the chit-chat model."""
