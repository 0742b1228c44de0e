"""The site's own addresses, under whatever path it is served from."""

from urllib.parse import quote, urlencode

from ruledex._web.assets import assets


class Addresses:
    def __init__(self, base: str) -> None:
        self.base = base

    def page(self, path: str, /, **query: object) -> str:
        """Parameters that are None are left out."""
        given = {name: value for name, value in query.items() if value is not None}
        address = self.base + quote(path)
        return f"{address}?{urlencode(given)}" if given else address

    def entry(self, entry_id: str, /, **query: object) -> str:
        return self.page(f"entry/{entry_id}", **query)

    def asset(self, name: str) -> str:
        return self.page(f"assets/{name}", v=assets()[name].version)
