"""Tables in rows and columns: delimited text, workbooks and Parquet."""
