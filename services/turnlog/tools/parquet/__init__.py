"""Ended matches as Parquet tables, for analysis. This package needs the extra `parquet`."""
