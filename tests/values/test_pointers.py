from stateview.values.exact import ABSENT
from stateview.values.pointers import dotted, join, leaves, replaced, resolve, split


def test_names_with_slashes_and_tildes_survive():
    pointer = join("", "a/b", "~1", 0)
    assert split(pointer) == ("a/b", "~1", "0")
    assert resolve({"a/b": {"~1": ["found"]}}, pointer) == "found"
    assert dotted("/author/name") == "author.name"


def test_absent_is_not_null():
    assert resolve({"a": None}, "/a") is None
    assert resolve({"a": [1]}, "/a/1") is ABSENT
    assert resolve({"a": 1}, "/a/b") is ABSENT


def test_replacing_copies_only_the_way_down():
    original = {"kept": [1], "meta": {"total": 1}}
    changed = replaced(original, "/meta/total", 2)
    assert (changed["meta"], original["meta"]) == ({"total": 2}, {"total": 1})
    assert changed["kept"] is original["kept"]


def test_replacing_makes_objects_and_absent_removes():
    assert replaced({}, "/a/b", 1) == {"a": {"b": 1}}
    assert replaced({"a": [1, 2], "b": 0}, "/a/0", ABSENT) == {"a": [2], "b": 0}
    assert replaced({"b": 0}, "/a/c", ABSENT) == {"b": 0}


def test_leaves_stop_at_arrays():
    assert dict(leaves({"a": {"b": 1}, "c": [{"d": 2}]})) == {"/a/b": 1, "/c": [{"d": 2}]}
