"""The compiled loops of the core: folds, sorting and the search for neighbours."""
