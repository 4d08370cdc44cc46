"""The ARFF format. `tokens`, `header` and `rows` define it; `bulk` is only a faster way."""
