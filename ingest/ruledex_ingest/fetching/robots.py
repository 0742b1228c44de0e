"""What a site's robots.txt lets us do, by RFC 9309."""

from protego import Protego

from ruledex_kb import limits

PRODUCT = "ruledex"


class Robots:
    """With no text, as for a site that has no robots.txt, everything is allowed."""

    def __init__(self, data: bytes = b"") -> None:
        if len(data) > limits.ROBOTS_BYTES:
            data = data[: limits.ROBOTS_BYTES].rpartition(b"\n")[0]
        self._rules = Protego.parse(data.decode("utf-8-sig", "replace"))

    def allows(self, url: str) -> bool:
        return bool(self._rules.can_fetch(url, PRODUCT))

    @property
    def delay(self) -> float:
        """The seconds between requests that `Crawl-delay` or `Request-rate` asks for."""
        rate = self._rules.request_rate(PRODUCT)
        spacing = min(rate.seconds, 10**9) / min(rate.requests, 10**9) if rate else 0
        return float(max(self._rules.crawl_delay(PRODUCT) or 0, spacing))

    @property
    def sitemaps(self) -> list[str]:
        return list(self._rules.sitemaps)
