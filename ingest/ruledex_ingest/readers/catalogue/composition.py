"""A unit's composition and options in words. Catalogues hold these only as lists and bounds."""

from collections.abc import Iterator

from ruledex_ingest.readers.catalogue.library import Library
from ruledex_ingest.readers.catalogue.options import UNLIMITED, Option


def composition(root: Option, name: str) -> str:
    if not any(option.has_models for option in root.options):
        return f"- 1 {name}"
    return "\n".join(dict.fromkeys(_models(root, set())))


def _models(holder: Option, seen: set[Option]) -> Iterator[str]:
    for option in holder.options:
        if not option.has_models or not option.most or option in seen:
            continue
        seen.add(option)
        is_group = option.type == "group"
        if is_group and option.least == option.most == 1 and len(option.options) > 1:
            yield f"- One of: {'; '.join(choice.name for choice in option.options)}"
        elif option.type in ("model", "unit") or (is_group and 0 < option.least < option.most):
            yield f"- {_amount(option)}"
        else:
            yield from _models(option, seen)


def _amount(option: Option) -> str:
    if option.name[:1].isdigit():
        return option.name
    if option.most == UNLIMITED:
        return f"{option.least} or more {option.name}"
    span = option.least if option.least == option.most else f"{option.least}-{option.most}"
    return f"{span} {option.name}"


def choices(library: Library, root: Option) -> str:
    return "\n".join(dict.fromkeys(_choices(library, root, "", set())))


def _choices(library: Library, holder: Option, model: str, seen: set[Option]) -> Iterator[str]:
    """A line for each group of options, and one for a model's loose ones."""
    seen.add(holder)
    model = holder.name if holder.type == "model" and len(seen) > 1 else model
    offered = [one for one in holder.options if one.most and (one.options or one.infos)]
    lists = [one for one in offered if _is_shared_list(library, one)]
    free = [one for one in offered if one in lists or (one.type == "upgrade" and not one.least)]
    if free and not (len(free) == 1 and holder.least and holder.type == "group" and not lists):
        heading = holder.name.rstrip(":. ") if holder.type == "group" else ""
        if library.named("labels", heading) or heading == free[0].name:
            heading = ""
        label = ", ".join(filter(None, (model, heading)))
        yield f"- {label}{': ' * bool(label)}{'; '.join(map(_priced, free))}"
    for option in offered:
        if option not in seen and option not in lists:
            yield from _choices(library, option, model, seen)


def _is_shared_list(library: Library, option: Option) -> bool:
    at_top = option.node.parent is option.node.catalogue.root
    return library.shared_armoury and option.type == "group" and at_top


def _priced(option: Option) -> str:
    cost = f" (+{option.price:g} point{'s' * (option.price != 1)})" if option.price > 0 else ""
    return option.name.rstrip(": ") + cost
