"""Writes docs/reference.md from the docstrings of the public names. `make docs` runs it."""

import functools
from pathlib import Path

import griffe

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/reference.md"
MODULES = {
    "turnlog_domain.kernel": "[writing a game's rules](adding-a-game.md)",
    "turnlog.fronts": "[a game's words and drawing](adding-a-game.md#the-front)",
    "turnlog.testing": "[testing a game](testing-a-game.md)",
    "turnlog.conformance": "[the checks that every game must pass](testing-a-game.md)",
    "turnlog_domain.bots": "[writing a bot](bots.md)",
    "turnlog.client": "[talking to the queue](integrating.md)",
    "turnlog_projections": "[your own projections](events.md)",
}
TOP = """\
# API reference

<!-- `make docs` writes this page from the code. Change the docstrings, not the page. -->

These are all the [public](integrating.md#what-is-public) Python names. A method that is marked
*required* is one that your subclass must have.

| module | for |
|---|---|
"""
OTHERS = "You will meet values of these types, but their names are not public."


@functools.cache
def public_names():
    """For each module, the objects in its `__all__`."""
    paths = [ROOT / top for top in ("domain", "projections", "services")]
    loader = griffe.GriffeLoader(search_paths=paths, allow_inspection=False)
    for package in ("turnlog_domain", "turnlog_projections", "turnlog"):
        loader.load(package)
    modules = {name: loader.modules_collection[name] for name in MODULES}
    return {
        name: [resolved(module[str(each)]) for each in module.exports]
        for name, module in modules.items()
    }


def resolved(thing):
    return thing.final_target if thing.is_alias else thing


def members_of(kind):
    """With those of its private bases, since a reader can look those up nowhere else."""
    public = {each.path for names in public_names().values() for each in names}
    hidden = set(kind.inherited_members) & {
        name for base in kind.resolved_bases if base.path in public for name in base.all_members
    }
    members = (each for name, each in kind.all_members.items() if name not in hidden)
    shown = (resolved(each) for each in members if not each.name.startswith("_"))
    return [each for each in shown if not words(each).startswith("Not public.")]


def signature(thing):
    if thing.is_class:
        given = [str(base) for base in thing.bases if str(base) != "ABC"]
        bases = ", ".join(given + ["frozen=True"] * ("frozen" in thing.keywords))
        return f"class {thing.name}({bases})" if bases else f"class {thing.name}"
    if thing.is_attribute:
        is_set_later = thing.parent.is_class and "class-attribute" not in thing.labels
        value = "" if thing.value is None or is_set_later else f" = {thing.value}"
        return thing.name + (f": {thing.annotation}" if thing.annotation else "") + value
    name = thing.parent.name if thing.name == "__init__" else thing.name
    text = thing.signature(name=name).replace("(/, ", "(")
    return "async " * ("async" in thing.labels) + text.removesuffix(" -> None")


def words(thing):
    return thing.docstring.value if thing.docstring else ""


def entry(thing):
    parts = [f"### {thing.name}", f"```python\n{signature(thing)}\n```", words(thing)]
    if thing.is_class:
        maker = thing.all_members.get("__init__")
        if maker and len(maker.parameters) > 1 and not words(maker).startswith("Not public."):
            parts += [f"```python\n{signature(resolved(maker))}\n```", words(maker)]
        parts.append("\n".join(map(item, members_of(thing))))
    return "\n\n".join(filter(None, parts))


def item(member):
    notes = [" *Required.*"] * ("abstractmethod" in member.labels)
    notes += [" *A class method.*"] * ("classmethod" in member.labels)
    said = " ".join(words(member).split())
    return f"- `{signature(member)}`{''.join(notes)}" + (f"<br>\n  {said}" if said else "")


def mentioned():
    """The types that public signatures name, and that cannot be imported from a public module."""
    public = [each for names in public_names().values() for each in names]
    found, left = {each.path: None for each in public}, list(public)
    while left:
        thing = left.pop()
        left += members_of(thing) if thing.is_class else []
        hints = [each.annotation for each in thing.parameters] if thing.is_function else []
        hints.append(getattr(thing, "annotation", None))
        hints.append(thing.value if thing.is_attribute and thing.parent.is_module else None)
        for part in (p for hint in hints if isinstance(hint, griffe.Expr) for p in hint.iterate()):
            if getattr(part, "canonical_path", "").startswith("turnlog") and part.name[0].isupper():
                kind = resolved(thing.modules_collection[part.canonical_path])
                if kind.path not in found and len(kind.name) > 1:
                    found[kind.path] = kind
                    left.append(kind)
    return sorted(filter(None, found.values()), key=lambda each: (each.name, each.path))


def undocumented():
    """The public names and methods that have no docstring. A field's name and type may do."""
    things = [each for names in public_names().values() for each in names]
    methods = [m for each in things if each.is_class for m in members_of(each) if m.is_function]
    return sorted({each.path for each in things + methods if not each.docstring})


def page():
    rows = (f"| [`{name}`](#{name.replace('.', '')}) | {use} |\n" for name, use in MODULES.items())
    parts = [TOP + "".join(rows).rstrip()]
    for name, things in public_names().items():
        parts += [f"## {name}", *map(entry, things)]
    parts += ["## Other types in these signatures", OTHERS, *dict.fromkeys(map(entry, mentioned()))]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
