"""Twelve messages, for the tests of what people record when they click around."""

from tests.support.learning import Served, learned

TOPICS = ("kettle", "lantern", "anchor", "saddle")
SENDERS = ("ada", "bram", "cleo")


def messages():
    return [
        {
            "id": number,
            "subject": f"About the {TOPICS[number % 4]} {number * 37 % 101}",
            "from": {"name": SENDERS[number % 3].title(), "address": f"{SENDERS[number % 3]}@post.test"},
            "read": number % 5 < 2,
            "tags": ["urgent"] if number % 4 == 1 else ["home", "work"][number % 2 :],
            "files": int(number in (3, 8)),
            "size": 100 + number * number,
        }
        for number in range(1, 13)
    ]


def serve(har):
    return Served(learned(har))


def ids(rows):
    return [row["id"] for row in rows]
