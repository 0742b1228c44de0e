"""The raw folder: what a user must never lose. docs/getting-rules.md describes its layout."""

from ruledex_ingest.raw.listing import stored_inputs

__all__ = ["stored_inputs"]
