"""Downloading the sources into the raw folder, as a good guest."""
