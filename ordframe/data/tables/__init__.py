"""Tables without an ARFF header: CSV, Excel, Parquet and pandas."""
