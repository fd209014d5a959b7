"""Whatever shows a result shows its void."""

import itertools
import json

import pytest

from tests.support.servers import turnlog
from tests.support.waiting import until
from turnlog.roles.archiver import Archiver

VOID = {"type": "VoidMatch", "reason": "collusion"}


@pytest.mark.full
@pytest.mark.parametrize("archived", [False, True])
def test_every_answer_about_a_voided_match_says_so(service, archived):
    client, flags = service.client, [*service.flags, "--data", service.folder]
    ended = service.quick_match("m")
    if archived:
        service.projected()
        service.run(Archiver, archive_after_seconds=0)
        until(lambda: not service.store.events.lines("m", 0))
    commits = client.commits()
    *_, last = itertools.islice(commits, ended.version)
    assert (last.voided, client.observe("m").voided) == (False, False)
    assert client.send("m", VOID).voided
    assert client.observe("m", 0).voided
    assert client.send("m", {"type": "Resign"}, seat=0).voided
    assert client.query("ExportMatch", match="m")["voided"]
    news = next(commits)
    assert (news.match, news.version, news.events, news.voided) == ("m", ended.version, [], True)
    assert json.loads(turnlog("audit", "--match", "m", "--json", *flags).stdout)["voided"]
    assert "voided" in turnlog("export", "m", *flags).stderr
