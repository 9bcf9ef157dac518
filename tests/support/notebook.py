"""An application in which each user keeps their own notes, and visits to it by two people."""

from tests.support.har import Har

PEOPLE = {
    "ada": {"id": 11, "username": "ada", "city": "Leeds"},
    "bram": {"id": 12, "username": "bram", "city": "Ghent"},
}
PASSWORDS = {"ada": "Corr3ct-horse", "bram": "B4ttery-staple"}
TOKENS = {"ada": "q8Zr2LmX0pVt7KcW4nByQ2aa", "bram": "Hd73kPq9Xw2LzR8mTn4Vb81m"}
_TITLES = ("Kettle", "Lantern", "Anchor", "Saddle", "Compass", "Ladder")


def login(name):
    return {"username": name, "password": PASSWORDS[name]}


def bearer(name):
    return {"Authorization": f"Bearer {TOKENS[name]}"}


def note(number, title, name, *, owned=True):
    return {"id": number, "title": title, **({"owner_id": PEOPLE[name]["id"]} if owned else {})}


def notes(name, *, owned=True):
    """Ada has 1, 3 and 5, and Bram the others."""
    numbers = (1, 3, 5) if name == "ada" else (2, 4, 6)
    return [note(number, _TITLES[number - 1], name, owned=owned) for number in numbers]


def two_visits(carrier="token", *, owned=True):
    """Ada reads, writes and signs out. Only then does Bram come, who is turned away from a note of hers.

    The carrier is a `token`, a `cookie`, a `key` that needs no sign-in, or `none`, as in a sanitised export.
    """
    har = Har()
    for name, profile in PEOPLE.items():
        sent = {"cookie": {"Cookie": f"theme=dark; sid={TOKENS[name]}"}, "none": {}}.get(carrier, bearer(name))
        given = {"Set-Cookie": f"sid={TOKENS[name]}; Path=/"} if carrier == "cookie" else {}
        if carrier != "key":
            har.post("/api/login", login(name), {"token": TOKENS[name]} if carrier == "token" else {}, headers=given)
        own = notes(name, owned=owned)
        har.get("/api/me", profile, request_headers=sent)
        har.get("/api/colours", [{"id": 1, "name": "red"}, {"id": 2, "name": "teal"}], request_headers=sent)
        har.get("/api/notes", own, request_headers=sent)
        har.get(f"/api/notes/{own[0]['id']}", own[0], request_headers=sent)
        if name == "ada":
            har.get("/api/quota", {"plan": "gold"}, request_headers=sent)
            har.patch("/api/me", {"city": "York"}, profile | {"city": "York"}, request_headers=sent)
            har.get("/api/me", profile | {"city": "York"}, request_headers=sent)
            made = note(7, "Oar", name, owned=owned)
            har.post("/api/notes", {"title": "Oar"}, made, status=201, request_headers=sent)
            har.patch("/api/notes/3", {"title": "Buoy"}, own[1] | {"title": "Buoy"}, request_headers=sent)
            har.get("/api/notes", [own[0], own[1] | {"title": "Buoy"}, own[2], made], request_headers=sent)
            har.post("/api/logout", status=204, request_headers=sent)
        else:
            har.get("/api/notes/5", {"error": "not yours"}, status=403, request_headers=sent)
    return har
