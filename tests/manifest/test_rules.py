"""Which segments become parameters."""

import pytest

from stateview.basis.errors import InputError
from stateview.basis.overrides import DecideSegment
from tests.support.books import reads
from tests.support.learning import learned

PAIRS = ["/api/repos/ada/kit/issues", "/api/repos/ada/map/issues", "/api/repos/bo/pen/issues"]
HYPHENATED = ["/api/plugins/pie-chart", "/api/plugins/world-map", "/api/plugins/text-box"]


def templates(lines, **settings):
    har = reads(*((line, {}) if isinstance(line, str) else line for line in lines))
    return [str(tool.template) for tool in learned(har, **settings).manifest.tools.values()]


@pytest.mark.parametrize(
    ("segment", "becomes"),
    [
        ("7", "{id}"),
        ("0b9f6f0e-3c1d-4b57-9a44-2f6d7c1e8a10", "{uuid}"),
        ("ab" * 16, "{hash}"),
        ("ab" * 15, "ab" * 15),
        ("2026-02-28", "{date}"),
        ("2026-02-30", "2026-02-30"),
    ],
)
def test_four_formats_are_parameters_with_every_rule_off(segment, becomes):
    assert templates([f"/api/pages/{segment}"], strict=True, template_rules=frozenset()) == [f"/api/pages/{becomes}"]


def test_a_repeated_parameter_name_gets_a_number():
    assert templates(["/api/books/1/loans/2"], strict=True) == ["/api/books/{id}/loans/{id_2}"]


CORE_RULES = {
    "after-uid-literal": (["/api/boards/uid/sales"], ["/api/boards/uid/{uid}"]),
    "opaque-token": (["/api/boards/be1x9k2m4p7q"], ["/api/boards/{uid}"]),
    "sibling-pair-variance": (PAIRS, ["/api/repos/{repo_namespace}/{repo_name}/issues"]),
    "sibling-variance": (["/api/plugins/p1/health", "/api/plugins/p2/health"], ["/api/plugins/{plugin_id}/health"]),
}


@pytest.mark.parametrize("rule", CORE_RULES)
def test_a_rule_is_on_by_default_and_off_when_others_are_named(rule):
    paths, expected = CORE_RULES[rule]
    assert templates(paths, strict=True) == templates(paths, strict=True, template_rules=frozenset({rule})) == expected
    assert templates(paths, strict=True, template_rules=frozenset(CORE_RULES.keys() - {rule})) == paths


def test_siblings_vary_by_a_colon_or_by_three_hyphenated_names_under_a_plural():
    assert templates(["/api/plugins/a:b", "/api/plugins/c:d"], strict=True) == ["/api/plugins/{plugin_id}"]
    assert templates(HYPHENATED, strict=True) == ["/api/plugins/{plugin_id}"]


def test_a_value_of_a_parameter_is_one_in_its_other_routes_too():
    paths = ["/api/plugins/p1/health", "/api/plugins/p2/health", "/api/plugins/p1/metrics"]
    assert templates(paths, strict=True)[1] == "/api/plugins/{plugin_id}/metrics"


def test_prefix_variance_takes_a_literal_that_is_shaped_like_another_tools_values():
    paths = ["/api/plugins/p1/health", "/api/plugins/p2/health", "/api/plugins/p7/metrics"]
    assert templates(paths, strict=True)[1] == "/api/plugins/{plugin_id}/metrics"
    assert templates(paths, strict=True, template_rules=frozenset({"sibling-variance"}))[1] == paths[2]


LITERALS = {
    "a route word after uid": ["/api/boards/uid/search"],
    "a token of eleven characters": ["/api/boards/be1x9k2m4p7"],
    "a long word without a digit": ["/api/boards/notifications"],
    "two pairs": PAIRS[:2],
    "pairs after a singular": [path.replace("repos", "repo") for path in PAIRS],
    "siblings in the second segment": ["/api/p1/health", "/api/p2/health"],
    "siblings that are plain words": ["/api/plugins/pie/health", "/api/plugins/map/health"],
    "two hyphenated names": HYPHENATED[:2],
    "hyphenated names under a singular": [path.replace("plugins", "admin") for path in HYPHENATED],
    "versions": ["/api/books/v1/all", "/api/books/v2/all"],
}


@pytest.mark.parametrize("case", LITERALS)
def test_what_stays_a_literal(case):
    assert templates(LITERALS[case], strict=True) == LITERALS[case]


def test_a_plain_word_beside_a_parameter_stays_a_literal():
    assert templates(["/api/plugins/7", "/api/plugins/errors"], strict=True)[1] == "/api/plugins/errors"


def test_an_unknown_rule_is_refused_with_the_choices():
    with pytest.raises(InputError, match="opaque-token"):
        templates(["/api/books"], template_rules=frozenset({"opaque"}))


SHELVES = [{"code": "attic", "floor": 3}, {"code": "cellar", "floor": 0}]
EXTENDED_RULES = {
    "a call": (["/odata/Books(1)", "/odata/Books(2)"], ["/odata/Books({id})"]),
    "a suffix": (["/books/1.json", "/books/2.json"], ["/books/{id}.json"]),
    "a mixed token": (["/api/clients/cus_N4x9Kq2LmP7sTa"], ["/api/clients/{uid}"]),
    "a repeated value": ([("/api/shelves/attic", SHELVES[0])], ["/api/shelves/{code}"]),
    "a listed value": (
        [("/api/shelves", SHELVES), ("/api/shelves/attic/books", [])],
        ["/api/shelves", "/api/shelves/{code}/books"],
    ),
    "a numbered version": (["/rest/api/2/issue"], ["/rest/api/2/issue"]),
    "distinct kinds": (
        [
            ("/api/tables/1/rows", [{"id": 1, "plant": "fern", "water": 2}]),
            ("/api/tables/2/rows", [{"id": 1, "task": "sweep", "done": False}]),
        ],
        ["/api/tables/1/rows", "/api/tables/2/rows"],
    ),
}


@pytest.mark.parametrize("case", EXTENDED_RULES)
def test_the_default_profile_also_goes_by_affixes_and_recorded_values(case):
    lines, expected = EXTENDED_RULES[case]
    assert templates(lines) == expected != templates(lines, strict=True)


def test_an_override_decides_a_segment_either_way():
    def decided(path, value):
        return templates([path], overrides=[DecideSegment("GET", path, 2, value)])

    assert decided("/api/teams/red", "parameter") == ["/api/teams/{id}"]
    assert decided("/api/reports/2026", "literal") == ["/api/reports/2026"]


def test_without_prefix_variance_a_route_that_only_one_sibling_has_stays_literal():
    paths = ["/api/plugins/p1/health", "/api/plugins/p2/health", "/api/plugins/p1/metrics"]
    assert templates(paths, strict=True, template_rules=frozenset({"sibling-variance"}))[1] == paths[2]
    assert templates(paths, strict=True)[1] == "/api/plugins/{plugin_id}/metrics"
