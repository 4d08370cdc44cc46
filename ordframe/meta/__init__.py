"""Models built from another learner: Frank-Hall, one-vs-all and local ordinal."""
