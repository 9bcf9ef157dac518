"""What each application's pins hold. `make pins` writes them again; read their diff before you commit it."""

import argparse
import gzip
import hashlib
import json
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from stateview.review.extraction_document import extraction_document
from stateview.review.formats.review_file import decode_review
from stateview.review.verdicts import Verdicts
from stateview.values.exact import dumps
from tests.support.applications import APPLICATIONS
from tests.support.har import FIXTURES

PINS = Path(__file__).parent / "pins"
RELEASED = FIXTURES / "released"
RESULTS = ("wrong and sure", "wrong and doubted", "right and doubted", "right and sure")
"""From worst to best."""
_PROSE = {"evidence", "explanation", "rivals"}
_NAMED_BY = {"tools": "name", "types": "collection_template", "documents": "tool", "views": "tool", "writes": "tool"}


def probe_results(application, workspace):
    agreement = application.agreement(workspace)
    return {
        f"{outcome.probe} #{outcome.record.ordinal} {outcome.record.call.method} {outcome.record.call.target[:100]}": (
            f"{'right' if outcome.agrees else 'wrong'} and {'sure' if outcome.sure else 'doubted'}"
        )
        for outcome in (*agreement.reads.outcomes, *agreement.writes.outcomes)
    }


def strict_digests(application):
    """A digest of each part of the strict document. Sentences may be reworded, and masking may learn more."""
    document = extraction_document(application.open(strict=True, show_secrets=True).model)
    parts = {}
    for section, naming_member in _NAMED_BY.items():
        for entry in document[section]:
            inferred = entry if section == "documents" else _without_prose(entry)
            parts.setdefault(f"{section} {entry[naming_member]}", []).append(inferred)
    for entity in document["entities"]:
        parts.setdefault(f"entities {entity['type']}", []).append(entity)
    return {name: hashlib.sha256(dumps(part, sort_keys=True)).hexdigest()[:12] for name, part in parts.items()}


def _without_prose(value):
    if not isinstance(value, dict):
        return value
    return {name: _without_prose(member) for name, member in value.items() if name not in _PROSE}


def released_file(application, kind):
    """What the first release saved for the application, or None if it is newer than that."""
    path = RELEASED / f"{application.name}.{kind}.json.gz"
    return gzip.decompress(path.read_bytes()) if path.exists() else None


def changed_inferences(application, workspace):
    """What fails `report --check` on a review in which the first release had everything accepted."""
    review = released_file(application, "review")
    if review is None:
        return {}
    verdicts = Verdicts(workspace.model, decode_review(review, application.name))
    stale = {f"{one.kind} {one.label}": verdicts.standing(one).was or "not inferred" for one in verdicts.outstanding}
    return stale | dict.fromkeys(verdicts.unmatched, "no longer inferred")


def read_pins(application, section):
    return json.loads((PINS / f"{application.name}.{section}.json").read_text(encoding="utf-8"))


def write_pins(name, strict):
    application = APPLICATIONS[name]
    if strict:
        sections = {"strict": strict_digests(application)}
    else:
        workspace = application.open()
        sections = {
            "probes": probe_results(application, workspace),
            "changed": changed_inferences(application, workspace),
        }
    for section, pins in sections.items():
        (PINS / f"{name}.{section}.json").write_text(json.dumps(pins, indent=0) + "\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="APPLICATION")
    parser.add_argument("--strict", action="store_true", help="pin the strict documents, as for a new application")
    asked = parser.parse_args()
    names = asked.names or list(APPLICATIONS)
    with ProcessPoolExecutor() as pool:
        list(pool.map(write_pins, names, [asked.strict] * len(names)))


if __name__ == "__main__":
    main()
