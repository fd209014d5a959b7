"""TypeScript declarations for msgspec types, as they appear in JSON."""

import json
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from msgspec import NODEFAULT, inspect

_SCALARS: dict[type[inspect.Type], str] = {
    inspect.NoneType: "null",
    inspect.BoolType: "boolean",
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.StrType: "string",
    inspect.BytesType: "string",
}


def declarations(
    received: Mapping[str, Any], *, sent: Mapping[str, Any] = MappingProxyType({})
) -> str:
    """A module that exports each of these types under its given name, and each struct in them.

    In what is `received` from turnlog, a field with a default is always present unless its struct
    omits defaults. In what is `sent` to it, any field with a default may be left out, and that
    also holds for a struct that is in both.
    """
    module = _Module({**sent, **received})
    for aliases in (sent, received):
        module.sent = aliases is sent
        for name, kind in zip(aliases, inspect.multi_type_info(aliases.values()), strict=True):
            module.alias(name, kind)
    return "\n".join(f"export type {name} = {body};\n" for name, body in module.bodies.items())


class _Module:
    def __init__(self, aliases: Mapping[str, Any]) -> None:
        self.sent = False
        self.bodies = dict.fromkeys(aliases, "")
        self._given = {kind: name for name, kind in aliases.items() if isinstance(kind, type)}
        self.structs: dict[type, str] = {}

    def alias(self, name: str, kind: inspect.Type) -> None:
        if (spelt := self.spell(kind)) != name:
            self.bodies[name] = spelt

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
        sparse = self.sent or struct.cls.__struct_config__.omit_defaults
        fields = [(struct.tag_field, "", json.dumps(struct.tag))] if struct.tag_field else []
        fields += [
            (each.encode_name, "?" if _may_be_absent(each, sparse) else "", self.spell(each.type))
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
        """The struct's given name, or else its class name, with underscores added until unique."""
        if struct in self._given:
            return self._given[struct]
        name = struct.__name__
        while name in self.bodies:
            name += "_"
        return name


def _may_be_absent(field: inspect.Field, sparse: bool) -> bool:
    """A field that needs no value and has no default is one that can be unset."""
    can_be_unset = field.default is NODEFAULT and field.default_factory is NODEFAULT
    return not field.required and (sparse or can_be_unset)
