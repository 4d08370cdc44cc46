"""The compiled loops that the core and the built-in learners share."""
