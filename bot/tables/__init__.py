"""The one place that reads tables, as people save them."""
