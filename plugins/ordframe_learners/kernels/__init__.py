"""Weka's algorithms as Numba kernels.

An algorithm is a module with two kernels: `fit(table, y, n_classes, settings)` returns a model,
and `predict(model, queries, probabilities)` fills an array of zeros. A third function,
`restore`, makes a model from a file's arrays, having checked all that `predict` indexes with.

Sums run in the order that Weka's do, since their last bit decides ties between splits. Loops stand
where NumPy calls would be shorter, because each such call costs Numba a second of compiling.
"""
