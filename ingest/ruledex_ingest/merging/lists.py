"""The names that an entry lists, from all of its sources, each once."""

from ruledex_ingest.merging.choose import Chosen
from ruledex_ingest.merging.claims import Claim
from ruledex_kb.model import Ref


class Lists:
    def __init__(self, ids: dict[tuple[int, str], str]) -> None:
        self._ids = ids  # by the `id` of a reading and a record's key in it
        self._resolved: dict[int, Ref] = {}

    def of(self, members: list[Chosen]) -> list[Ref]:
        refs: dict[Ref, None] = {}
        for chosen in members:
            if chosen.thing.status == members[0].thing.status:
                for claim in chosen.thing.living():
                    refs.update(dict.fromkeys(self._refs(claim)))
        return list(refs)

    def _refs(self, claim: Claim) -> list[Ref]:
        """Readers share one ref among many units, so each is resolved once."""
        found = []
        for ref in claim.record.refs:
            if ref.key:
                resolved = self._resolved.get(id(ref))
                if resolved is None:
                    target = self._ids.get((id(claim.reading), ref.key), "")
                    resolved = self._resolved[id(ref)] = ref._replace(key=target)
                ref = resolved
            found.append(ref)
        return found
