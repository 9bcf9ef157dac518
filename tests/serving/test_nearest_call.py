from hypothesis import given
from hypothesis import strategies as st

from stateview.basis.calls import Call
from stateview.manifest.templates import Template
from stateview.manifest.tools import Match, Tool
from stateview.serving.nearest_call import Ranking, path_values, query_values

TOOL = Tool("get", "GET", Template(()), ())
values = st.dictionaries(st.sampled_from("abcd"), st.sampled_from("12"))
matches = st.builds(
    lambda path, query: Match(TOOL, Call("GET", f"/{sorted(path.items())}", tuple(query.items())), path), values, values
)


@given(st.lists(matches, min_size=1, max_size=12), matches)
def test_the_index_ranks_as_a_plain_scan_does(recorded, asked):
    def likeness(at):
        match = recorded[at]
        shared = [len(set(traits(match)) & set(traits(asked))) for traits in (path_values, query_values)]
        return match.call.line == asked.call.line, *shared, -at

    ranking = Ranking([(match, at) for at, match in enumerate(recorded)], (path_values, query_values))
    assert ranking.best(asked) == max(range(len(recorded)), key=likeness)
