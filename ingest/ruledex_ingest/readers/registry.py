"""The readers, in the order in which they are offered a file. Text takes whatever is left."""

from ruledex_ingest.readers import catalogue, export, html, markdown, text

READERS = {
    module.READER.name: module.READER for module in (catalogue, export, html, markdown, text)
}
