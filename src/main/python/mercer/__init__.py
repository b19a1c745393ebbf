"""Gaussian processes and kernel methods for Apache Spark ML. Import from ``mercer.ml``."""
