"""What a pane must say for the browser to show it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from stateview.model.model import Model
from stateview.review.marks import SubjectKind
from stateview.review.subjects import Subject
from stateview_tui.display import Link, Parts
from stateview_tui.session import Browsable, Session
from stateview_tui.widgets.rows import Columns, Row

Item = TypeVar("Item")


class Group(NamedTuple, Generic[Item]):
    """Items under a row of their own, which folds them."""

    title: str
    about: str
    items: Sequence[Item]
    starts_open: bool = False


class Listing(NamedTuple, Generic[Item]):
    items: Sequence[Item]
    groups: Sequence[Group[Item]] = ()


class Detail(NamedTuple):
    title: Parts
    rows: Sequence[Row]


class Pane(ABC, Generic[Item]):
    """It turns what the engine concluded into rows, and is asked only for the rows in view."""

    title: ClassVar[str]
    about: ClassVar[str]
    """For the help."""
    empty: ClassVar[str]
    """Said when there is nothing to list."""
    kinds: ClassVar[tuple[str, ...]]
    """The kinds of link that lead here."""
    broad: ClassVar[bool] = False
    """Its list needs more room than its detail."""
    columns: Columns

    def __init__(self, session: Browsable) -> None:
        self.session = session

    @property
    def model(self) -> Model:
        return self.session.model

    @abstractmethod
    def listing(self) -> Listing[Item]: ...

    @abstractmethod
    def row(self, item: Item) -> Row: ...

    @abstractmethod
    def link(self, item: Item) -> Link:
        """Names the item, in this extraction and the next."""

    @abstractmethod
    def detail(self, item: Item) -> Detail: ...

    def searched_text(self, item: Item) -> str:
        return self.row(item).text

    def badge(self) -> Parts:
        """Shown beside the pane's name."""
        return ()

    def turn_to(self, link: Link) -> bool:
        """Make the listing one that may hold the link's target. True if that changed it."""
        return False

    def subject(self, kind: SubjectKind, key: str, parameter: str = "") -> Subject | None:
        return self.session.verdicts.find(kind, key, parameter)

    def ranked(self, kind: SubjectKind) -> tuple[list[str], list[str]]:
        """The keys of this kind's subjects by weight of evidence: those worth a review, and the noise."""
        subjects = [subject for subject in self.session.verdicts.subjects if subject.kind == kind]
        return [one.key for one in subjects if not one.noise], [one.key for one in subjects if one.noise]


class SessionPane(Pane[Item]):
    """A pane that needs the finished extraction."""

    session: Session

    def __init__(self, session: Session) -> None:
        super().__init__(session)
