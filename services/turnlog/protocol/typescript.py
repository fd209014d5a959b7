"""TypeScript declarations for msgspec types, as they appear in JSON."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import inspect

_SCALARS: dict[type[inspect.Type], str] = {
    inspect.NoneType: "null",
    inspect.BoolType: "boolean",
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.StrType: "string",
    inspect.BytesType: "string",
}


def declarations(aliases: Mapping[str, Any], *, sent: bool = False) -> str:
    """A module that exports each of these types under its given name, and each struct in them.

    By default it describes what turnlog writes, where a field with a default is always present
    unless its struct omits defaults. With `sent`, it describes what turnlog accepts, where any
    field with a default may be left out.
    """
    module = _Module(aliases, sent)
    for name, kind in zip(aliases, inspect.multi_type_info(aliases.values()), strict=True):
        if isinstance(kind, inspect.StructType) and kind.cls not in module.structs:
            module.declare(kind, name)
        else:
            module.bodies[name] = module.spell(kind)
    return "\n".join(f"export type {name} = {body};\n" for name, body in module.bodies.items())


class _Module:
    def __init__(self, reserved: Iterable[str], sent: bool) -> None:
        self._sent = sent
        self.bodies = dict.fromkeys(reserved, "")
        self.structs: dict[type, str] = {}

    def spell(self, kind: inspect.Type) -> str:
        """The type as a TypeScript expression. One that has no equivalent is `unknown`."""
        match kind:
            case inspect.Metadata():
                return self.spell(kind.type)
            case inspect.UnionType():
                return " | ".join(dict.fromkeys(map(self.spell, kind.types)))
            case inspect.LiteralType():
                return " | ".join(map(json.dumps, kind.values))
            case inspect.EnumType():
                return " | ".join(json.dumps(member.value) for member in kind.cls)
            case inspect.TupleType():
                return f"[{', '.join(map(self.spell, kind.item_types))}]"
            case inspect.CollectionType():
                return f"Array<{self.spell(kind.item_type)}>"
            case inspect.DictType():
                keys, values = self.spell(kind.key_type), self.spell(kind.value_type)
                if isinstance(kind.key_type, inspect.LiteralType | inspect.EnumType):
                    return f"{{ [key in {keys}]?: {values} }}"
                return f"{{ [key: string]: {values} }}"
            case inspect.StructType():
                return self.structs.get(kind.cls) or self.declare(kind, self._free_name(kind.cls))
        return _SCALARS.get(type(kind), "unknown")

    def declare(self, struct: inspect.StructType, name: str) -> str:
        # The name is taken before the fields are spelt, since a struct may contain itself.
        self.structs[struct.cls], self.bodies[name] = name, ""
        sparse = self._sent or struct.cls.__struct_config__.omit_defaults
        fields = [(struct.tag_field, "", json.dumps(struct.tag))] if struct.tag_field else []
        fields += [
            (each.encode_name, "?" if sparse and not each.required else "", self.spell(each.type))
            for each in struct.fields
        ]
        if struct.array_like:
            items = (f"({kind})?" if optional else kind for _, optional, kind in fields)
            self.bodies[name] = f"[{', '.join(items)}]"
        else:
            lines = (f"  {json.dumps(key)}{optional}: {kind};\n" for key, optional, kind in fields)
            self.bodies[name] = f"{{\n{''.join(lines)}}}"
        return name

    def _free_name(self, struct: type) -> str:
        """The class's name, followed by underscores if another type already has that name."""
        name = struct.__name__
        while name in self.bodies:
            name += "_"
        return name
