"""The archive: a SQL database that holds all history, and every read model."""

from turnlog.store.archive.changes import RecordedChanges
from turnlog.store.archive.link import Link
from turnlog.store.archive.logs import ArchivedLogs
from turnlog.store.archive.match_list import MatchIndex
from turnlog.store.archive.ratings import Ratings
from turnlog.store.archive.read_models import ReadModels
from turnlog.store.archive.results import Results
from turnlog.store.archive.webhooks import Webhooks


class Archive:
    """Any call on one of its parts may raise ArchiveAwayError."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.logs = ArchivedLogs(link)
        self.changes = RecordedChanges(link)
        self.results = Results(link)
        self.models = ReadModels(link)
        self.match_index = MatchIndex(link)
        self.ratings = Ratings(link)
        self.webhooks = Webhooks(link)
