"""The parameters that routes in several modules take."""

from typing import Annotated

from litestar.di import NamedDependency
from litestar.params import HeaderParameter, PathParameter

from turnlog.gateway.host import Host

Address = NamedDependency[str]
Hosting = NamedDependency[Host]
MatchId = Annotated[str, PathParameter(pattern=r"^[A-Za-z0-9_.:-]{1,128}$")]
Bearer = Annotated[str | None, HeaderParameter(name="Authorization", description="Bearer TOKEN")]


def token_in(bearer: str | None) -> str:
    return (bearer or "").split(" ")[-1]
