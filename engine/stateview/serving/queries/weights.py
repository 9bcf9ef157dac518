"""Every hand-set weight by which readings of a list call are ranked.

A cost says how unlikely a choice is before any recording is seen, and a loss how badly it fits a line. Learning takes
the lowest sum. A line with wrong entities loses at least 1 and no single choice costs that much, so values decide and
names only rank. The sizes were tuned on the fixtures; what matters is their order, which the reasons give.
"""

from typing import Final

from stateview.model.bindings import PagingRole

RANK: Final = 0.01  # for each place down a list of options that is written likeliest first
TIE_BREAK: Final = 0.001  # decides between readings that are otherwise level
DEPTH: Final = 0.01  # for each step on the way to a field: top-level fields are the usual ones
JOINED: Final = 0.05  # a field of another entity needs a join, which fewer applications offer
UNPROPOSED: Final = 1.0  # nothing proposed it, so any candidate is better
RIVAL_MARGIN: Final = 0.16  # covers a changed detail of a filter, but not another word in its name


class NameCost:
    """How far a parameter's name is from a field's."""

    EXACT: Final = 0.045  # at most this, the name is the field's own: filler and one suffix such as `_id` fit in it
    PLAUSIBLE: Final = 0.3  # above this, a guess needs recordings to back it: one stray word fits, and two do not
    FILLER_IN_NAME: Final = 0.001  # `filter` or `where` says nothing of the field
    FILLER_IN_FIELD: Final = 0.004  # `attributes` or `data`; the field without it is likelier
    SUFFIX: Final = 0.03  # `id`, `is`, `at` and `on` are dropped freely
    NAME: Final = 0.05  # `author` means `author.id` before `author.name`
    SLUG: Final = 0.06  # and that before `author.slug`
    MINOR: Final = 0.07  # and that before any other handle or measure
    STRAY_IN_NAME: Final = 0.2  # a word that the field lacks may change the meaning
    STRAY_IN_FIELD: Final = 0.18  # parameters shorten field names more often than they add to them
    ONLY_FILLER: Final = 0.3  # sharing only filler is no likeness
    ONLY_SUBJECT: Final = 0.1  # sharing only the type's own noun is little
    DEPTH: Final = 0.002  # only orders fields that fit equally
    JOINED: Final = 0.01  # the entity's own copy comes before the joined original
    OBJECT: Final = 0.1  # a whole object is seldom compared


class FilterCost:
    """Reading a parameter as a filter."""

    UNRELATED: Final = 0.5  # a field that the name does not suggest is less likely than an inert parameter
    NAME_SHARE: Final = 0.25  # of a poor name's cost: it still ranks among the unrelated fields
    MISFIT_SHARE: Final = 0.5  # of a misfit: for an unrelated field, the listed entities already vouch
    OTHER_ROLE: Final = 0.02  # `count` or `from` pages before it filters
    OPERATOR_WORD: Final = 0.005  # a field called `max_size` comes before `size` at most
    LATER_MEANING: Final = 0.04  # for each place down an operator's meanings
    UNNAMED_CLOCK: Final = 0.1  # `since` compares a clock without saying which
    DAY_AGAINST_TIME: Final = 0.06  # a day bounds a field of days before any clock that the name leaves open
    CLOCK_DEPTH: Final = 0.03  # a nested clock is mostly another entity's
    CLOCKS: Final = {"updated": 0.0, "modified": 0.0, "created": 0.01, "date": 0.01, "published": 0.02}  # as in syncing
    OTHER_CLOCK: Final = 0.05  # after all of those


class MisfitCost:
    """An operator or a value that does not suit the field."""

    PRESENCE: Final = 0.4  # `isnull` takes a truth value; anything else rules it out
    BOOLEAN: Final = 0.3  # a flag is only ever equal to a truth value
    KIND: Final = 0.15  # text against numbers or dates: possible, since a database casts
    ORDERED_TEXT: Final = 0.08  # text is seldom compared by size
    TEXT_IN_ARRAY: Final = 0.06  # an array `contains` an element more often than a substring
    UNHELD: Final = 0.03  # no entity holds the value, as happens in any empty result


class DetailCost:
    """Changing one detail of a chosen filter. Those within RIVAL_MARGIN stay as rivals."""

    SPLITTING: Final = 0.03  # applications are about evenly divided on commas and spaces
    EVERY: Final = 0.04  # and on all or any of several tags
    USUAL: Final = 0.1  # case, whole days, word boundaries, any word: each is common enough to doubt
    SEPARATOR: Final = 0.17  # another separator needs a line that shows it
    SEPARATOR_FOR_ALL: Final = 0.18  # and means any before it means all
    RARE: Final = 0.2  # ranking, patterns and anchors need a line that shows them


class FormCost:
    """The operator of a filter whose name suggests none. Equality is free, and the rest go by how often they occur."""

    ANY_CASE: Final = 0.02
    SAME_DAY: Final = 0.03
    RANGE: Final = 0.04
    TEXT: Final = {"contains": 0.04, "starts": 0.06, "ends": 0.08, "glob": 0.1, "regex": 0.12}
    PRESENCE: Final = 0.05
    NEGATED: Final = 0.06
    DATE_PREFIX: Final = 0.1
    LACKS_TEXT: Final = 0.15


class SearchCost:
    """How a search matches, and in which fields."""

    OPERATORS: Final = {"contains": 0.0, "word-start": 0.1, "word": 0.11}  # SQL's LIKE is the commonest
    PROSE: Final = 0.01  # the fields that were hit and the other prose, since terms seldom hit every searched field
    NEEDED: Final = 0.06  # only those that were hit
    ALL_TEXT: Final = 0.08  # every text field; free once a hit lies outside the prose


class RoleCost:
    """The roles other than filter and search."""

    INERT: Final = 0.3  # as much as the poorest plausible name
    UNHINTED: Final = 0.4  # a role that the name does not suggest must explain a line to beat inert
    SORT_BY_VALUE: Final = 0.31  # its values name fields, as those of a projection do
    SEARCH_BY_VALUE: Final = 0.1  # most of its values begin or end in a wildcard
    ROW_RANGE: Final = {1: 0.32, 0: 0.34}  # `0-24` includes its end, as in HTTP, more often than not
    DIRECTION_BY_VALUE: Final = 0.1  # `asc` and `desc` mean little else
    CONTRARY: Final = 0.2  # the opposite of what the name says, or of rising order
    FALLING_BESIDE_DIRECTION: Final = 0.05  # lists with a direction parameter often fall by default
    NAMED_JOINER: Final = 0.1  # `tags_match` beside `tags`
    OPERATOR_JOINER: Final = 0.2  # `operator=or` does not say what it joins
    UNNAMED_JOINER: Final = 0.32  # `all` is as often a flag
    UNNAMED_CALL_JOINER: Final = 0.33  # and joins one parameter's values before it joins the call's conditions
    PAGING: Final[dict[tuple[PagingRole, int], float]] = {
        ("limit", 0): 0.0,
        ("offset", 0): 0.01,  # `first` is a size before it is a position
        ("offset", 1): 0.2,  # rows seldom count from 1
        ("page", 1): 0.0,
        ("page", 0): 0.03,  # common enough to stay a rival
        ("end", 0): 0.02,
        ("end", 1): 0.05,  # an end is excluded more often than not
    }


class CursorCost:
    """What a cursor holds. The identity is free."""

    ROLE: Final = 0.03  # a plain offset explains the same lines more simply
    OFFSET: Final = 0.01  # a small number may equal an id by chance, and the id goes first
    OTHER_FIELD: Final = 0.02  # unique in the recordings, but perhaps not always
    PAGE: Final = 0.04  # a 2 stands in many tokens by chance
    OTHER_SPELLING: Final = 0.02  # it does not write the token back, so its alphabet or padding is wrong
    OPAQUE: Final = 0.25  # the last resort, still below inert


class SortCost:
    """What a sort value orders by."""

    HIDDEN_ID: Final = 0.1  # `id`, where none is shown, is the order of addition
    POOREST_NAME: Final = 0.4  # any shared word is better than none
    AS_ADDED: Final = 0.45  # a creation time that no response shows
    NEWEST_FIRST: Final = 0.46  # the same, falling
    IGNORED: Final = 0.6  # clients seldom send an order that does nothing
    UNNAMED: Final = 0.3  # a field that only the listed order suggests
    KEY: Final = 0.1  # for each key, since more keys fit more by chance
    DEPTH: Final = 0.005  # only orders fields that fit equally
    OWN_DIRECTION: Final = 0.02  # the call's direction comes before one built into the word
    REVERSED: Final = 0.1  # a word such as `popular` falls by itself
    AS_TEXT: Final = 0.2  # numbers kept as strings
    UNHINTED: Final = 0.6  # neither the parameter nor its values suggest a sort


class DefaultOrderCost:
    """The order of a list without a sort. State order is free unless a field convinces."""

    STATE: Final = 0.3  # many distinct values are not in order by chance
    FIELD: Final = 0.06  # a field explains no more than state order, until a write moves an entity
    TIED: Final = 0.1  # times the share of repeated values, which are in order more easily
    USUAL: Final = -0.02  # the identity and the creation time
    TITLE: Final = -0.01  # then the name
    FOLLOWER: Final = 0.02  # a link or a change time rises with the id without causing the order
    RISING_ID: Final = 0.17  # the same as state order, so beyond RIVAL_MARGIN
    RISING_CLOCK: Final = 0.18  # likewise
    BESIDE_RISING_ID: Final = 0.15  # another field in order is then likely chance
    SECOND_KEY: Final = 0.15  # more keys fit more by chance
    REFUTED_LATER: Final = 0.4  # lists read after writes are not in this order


class SizeCost:
    """Page sizes that no parameter gives."""

    ECHOED: Final = -0.2  # the envelope states it, which beats having none
    UNNUMBERED: Final = 0.05  # a page number without any size means nothing
    UNSEEN: Final = 0.15  # a usual default above all that was seen: a rival, never the choice
    LONGEST_LINE: Final = 0.2  # only if it explains a short line


class ConditionCost:
    """A condition that no value of the call names."""

    BASE: Final = 0.35  # above inert, so that some line must need it
    LEAST: Final = 0.2  # however well its words fit
    ALIAS: Final = 0.1  # on another field than its parameter filters
    WILDCARD: Final = 0.35  # a value that lifts its filter
    PRESENCE: Final = 0.02  # a test for null, or for an element, comes after one plain value
    VALUE: Final = 0.03  # for each further value
    NEGATED: Final = 0.01  # `not archived` comes just after `active`
    VARIED: Final = 0.2  # times the field's share of distinct values: a status has few, a title many
    SHARED_WORD: Final = -0.05  # for each word that the parameter or its value also has
    STATE_WORD: Final = -0.06  # `status`, `archived` and the like
    LIFTER: Final = 0.02  # for each parameter that must lift a default
    BY_IDENTITY: Final = 0.9  # naming the hidden entities explains nothing, but beats a wrong line


class Loss:
    """A line's misfit. Shares of wrong entities, order and total are added, so that a search can get warmer."""

    UNSEEN_MATCHES: Final = 0.05  # times the gap in the total, which an incomplete state excuses
    UNPLACED: Final = 0.2  # earlier pages are missing: too little to buy an unlikely role
    TIES: Final = 0.4  # buys a convention, but no unrelated field
    TOTAL: Final = 0.5  # the page is right
    ORDER: Final = 1.0  # buys any one choice
    MEMBERS: Final = 1.5  # a page of the wrong size or entities is further off than a wrong order
