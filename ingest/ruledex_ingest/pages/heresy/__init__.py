"""The Horus Heresy grammar. It goes by printed labels, so it reads text, Markdown and HTML alike."""

from ruledex_ingest.pages.heresy.page import read

__all__ = ["read"]
