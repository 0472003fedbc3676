"""Shares batches of games out among cores or machines, and judges the result."""
