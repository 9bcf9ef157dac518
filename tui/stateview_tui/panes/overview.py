"""The first screen: how far to trust the stand-in, in four boxes whose every row leads to its evidence."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Final

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.widget import Widget

from stateview.review.forecast import Forecast, ToolForecast
from stateview.review.forecast.results import CALL_KINDS, CallKind
from stateview.review.next_recordings import Advice
from stateview.review.overview import Concern, DiagramNode, concerns, label_of
from stateview.review.subjects import Subject
from stateview.workspace.call_parsing import as_typed
from stateview_tui.display import Link, Part, Parts, Span, good, keycap, muted, strong, warn
from stateview_tui.panes import citing
from stateview_tui.panes.confidence import toned_share
from stateview_tui.panes.standing import link_to, toned
from stateview_tui.session import Session
from stateview_tui.widgets.bar import entitle, width_of
from stateview_tui.widgets.fitting import shortened_path
from stateview_tui.widgets.rows import Cell, Column, Columns, Row, Topic, each, prose
from stateview_tui.widgets.sheet import Sheet
from stateview_tui.widgets.viewport import MARGIN

TITLE: Final = "Overview"
KEY: Final = "0"
ABOUT: Final = (
    "How far to trust the stand-in: the data and how much of it was seen, how it fared on calls that were hidden "
    "from it, what is most likely to be wrong, and what to record next. Tab moves between the boxes."
)
_BAR_CELLS: Final = 10
_NARROW_BAR_CELLS: Final = 7
_WIDEST_LABEL: Final = 28


class OverviewBoard(Widget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.data, self.concerns, self.tested, self.advice = (
            Sheet(id=name, classes="box") for name in ("data", "concerns", "tested", "advice")
        )
        self.concerns.add_class("-current")

    @property
    def current(self) -> Sheet:
        """The box that has the keys, or had them last."""
        return next(box for box in self._boxes if box.has_class("-current"))

    @current.setter
    def current(self, chosen: Sheet) -> None:
        for box in self._boxes:
            box.set_class(box is chosen, "-current")

    @property
    def _boxes(self) -> tuple[Sheet, ...]:
        return self.data, self.concerns, self.tested, self.advice

    def compose(self) -> ComposeResult:
        yield from self._boxes

    def on_resize(self) -> None:
        """A narrow screen puts the two boxes of figures side by side, and gives the sentences its whole width."""
        second = self.tested if self._is_narrow else self.concerns
        if self.children[1] is not second:
            self.move_child(second, after=self.data)
        self.redraw()

    def on_descendant_focus(self) -> None:
        if isinstance(focused := self.screen.focused, Sheet) and focused in self.children:
            self.current = focused

    def next_box(self) -> Sheet:
        boxes = list(self.query(Sheet))
        self.current = boxes[(boxes.index(self.current) + 1) % len(boxes)]
        return self.current

    def redraw(self) -> None:
        session, shown = self.session, self.session.shown
        found, proved = concerns(session.verdicts, shown.forecast), len(session.verdicts.proved)
        accept = [keycap("A"), muted(f" accepts the {proved:,} that are well proved")] if proved else []
        self._fill(self.data, "The data", _diagram_rows(shown.diagram, self.data.size.width - 2 * MARGIN))
        self._fill(self.concerns, "Look at these first", self._concern_rows(found), len(found), accept)
        tested = "Tested on unseen calls" if self._is_narrow else "Tested on calls that it had not seen"
        self._fill(self.tested, tested, self._forecast_rows())
        asking: Parts = [keycap("e"), " ask the application now"] if session.live_capture and shown.advice else []
        self._fill(self.advice, "To do better", _advice_rows(session, shown.advice), len(shown.advice), asking)

    @property
    def _is_narrow(self) -> bool:
        return self.screen.has_class("-narrow")

    def _fill(self, box: Sheet, title: str, rows: Sequence[Row], count: int = 0, subtitle: Parts = ()) -> None:
        box.show(rows, box.position if box.outline else None)
        entitle(box, [strong(title), muted(f" {count:,}" if count else "")], subtitle)

    def _concern_rows(self, found: Sequence[Concern]) -> Sequence[Row]:
        if not found:
            return [prose(good("Nothing stands out."), " What is left is well proved or accepted.")]
        model = self.session.model
        labels = [label_of(model, concern.subjects[0]) for concern in found]
        width = min(max(map(cell_len, labels)), max(_WIDEST_LABEL, self.size.width // 5))
        columns = Columns([Column(width=width + 2), Column()])

        def row(concern: Concern) -> Row:
            subject = concern.subjects[0]
            name = Span(_fitted(label_of(model, subject), width), "plain", link_to(subject))
            cells = [Cell([name], [toned(concern.sign), " "]), Cell(citing.sentence(model, concern.sentence))]
            topic = _topic(subject) | Topic(subjects=concern.subjects)
            return Row(cells, columns, lines=1 if self._is_narrow else 2, topic=topic)

        return each(found, row)

    def _forecast_rows(self) -> list[Row]:
        forecast = self.session.shown.forecast
        if self.session.workspace.options.no_forecast:
            return [prose(muted("Skipped, by --no-forecast."))]
        if forecast is None:
            return [prose(muted("Hiding recorded calls, and predicting them…"))]
        rows = [self._kind_row(forecast, kind) for kind in CALL_KINDS if forecast.expected(kind) is not None]
        if not rows:
            return [prose("The capture has too few calls to hide any. Record a longer visit.")]
        note = "A bar is the share of new calls that should be right, allowing for what was never seen. ⏎ tells why."
        return rows if self._is_narrow else [*rows, prose(muted(note), gap=True)]

    def _kind_row(self, forecast: Forecast, kind: CallKind) -> Row:
        share, (agreed, hidden) = forecast.expected(kind) or 0.0, forecast.tested(kind)
        tested = f"{agreed} of {hidden}" if hidden else "none" if self._is_narrow else "none could be hidden"
        bar = _bar(share, _NARROW_BAR_CELLS if self._is_narrow else _BAR_CELLS)
        cell = Cell([kind.ljust(7), *bar, toned_share(f" {share:>4.0%}", share), muted(f"  {tested}")])
        tools = sorted(forecast.of_kind(kind).items(), key=lambda entry: (entry[1].expected - 1) * entry[1].weight)
        children = [self._tool_row(name, tool) for name, tool in tools if tool.weight]
        return Row([cell], children=children, starts_open=False, unfolds_quietly=True)

    def _tool_row(self, name: str, tool: ToolForecast) -> Row:
        model = self.session.model
        link = citing.link_to_tool(model, name)
        label = Span(_fitted(model.manifest.tools[name].label, max(self.tested.size.width - 9, 20)), "plain", link)
        return Row([Cell([label], [toned_share(f"{tool.expected:>5.0%} ", tool.expected)])], topic=Topic(tool=name))


def _diagram_rows(nodes: Mapping[str, DiagramNode], room: int) -> list[Row]:
    """A type without relations of its own stands only where others lead to it."""
    reached = {edge.target for node in nodes.values() for edge in node.edges}
    rows = []
    for node in nodes.values():
        if node.edges or node.type_id not in reached:
            rows.append(
                Row(
                    [Cell([_name(node, "heading"), "  ", _seen(node, room - cell_len(node.name))])],
                    lines=2,
                    topic=_type_topic(node),
                )
            )
            rows += _edge_rows(node, nodes, room)
    return rows or [prose(muted("No entities were found. Every read is answered with a recording."))]


def _edge_rows(node: DiagramNode, nodes: Mapping[str, DiagramNode], room: int) -> Iterator[Row]:
    width = min(max((cell_len(edge.field) for edge in node.edges), default=0), 14)
    for at, edge in enumerate(node.edges, 1):
        target, branch = nodes[edge.target], muted(" └─ " if at == len(node.edges) else " ├─ ")
        arrow = muted(" " + "─" * max(width - cell_len(edge.field), 0) + "─▶ ")
        lead: list[Part] = [edge.field, arrow] if edge.field else [muted("◀─ ")]
        left = room - width_of([branch, *lead, target.name])
        seen = warn(edge.note) if edge.note else muted("") if target.edges else _seen(target, left)
        yield Row([Cell([*lead, _name(target), "  ", seen], [branch])], lines=2, topic=_type_topic(target))


def _name(node: DiagramNode, tone: str = "name") -> Span:
    return Span(node.name, tone, Link("type", node.type_id))


def _seen(node: DiagramNode, room: int) -> Span:
    fits = len(f"  {node.seen.text}") <= room
    return Span(node.seen.text if fits else node.seen.brief, "muted" if node.seen.complete else "warn")


def _type_topic(node: DiagramNode) -> Topic:
    return Topic(type_id=node.type_id)


def _advice_rows(session: Session, advice: Sequence[Advice]) -> Sequence[Row]:
    def row(one: Advice) -> Row:
        link = citing.link_to_tool(session.model, one.tool)
        topic = Topic(tool=one.tool, call=one.calls[0]) if one.calls else Topic(tool=one.tool)
        found = prose(Span(one.sentence, "plain", link), lead=[muted("•"), " "], topic=topic)
        found.children = each(
            one.calls,
            lambda call: prose(citing.cite_call(as_typed(call, session.model)), lead=["    "], topic=Topic(call=call)),
        )
        found.starts_open = False
        return found

    return each(advice, row) if advice else [prose(good("The capture leaves nothing open that a call would settle."))]


def _topic(subject: Subject) -> Topic:
    if subject.kind == "type":
        return Topic(subject=subject, type_id=subject.key)
    topic = Topic(subject=subject, tool=subject.key)
    return topic | Topic(parameter=subject.parameter) if subject.parameter else topic


def _fitted(label: str, width: int) -> str:
    """The method stays when a long path loses its start."""
    method, space, path = label.partition(" /")
    return f"{method} {shortened_path('/' + path, width - len(method) - 1)}" if space else label


def _bar(share: float, cells: int) -> list[Part]:
    filled = round(share * cells)
    return [toned_share("█" * filled, share), Span("░" * (cells - filled), "faint")]
