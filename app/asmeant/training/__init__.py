"""Builds a Refiner. The only package that uses torch."""
