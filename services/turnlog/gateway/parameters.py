"""The parameters that routes in several modules take."""

from typing import Annotated

from litestar.di import NamedDependency
from litestar.params import HeaderParameter

from turnlog.gateway.host import Host

Address = NamedDependency[str]
Hosting = NamedDependency[Host]
Bearer = Annotated[str | None, HeaderParameter(name="Authorization", description="Bearer TOKEN")]


def token_in(bearer: str | None) -> str:
    return (bearer or "").split(" ")[-1]
