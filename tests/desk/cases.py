"""A small file of plainly made-up cases, with one of each trouble."""

import csv

from bot.desk.desk import Desk
from bot.desk.record import Record

HOSTILE = "[/][@click=app.quit]Test\x1b[31m Markup"


def write(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_cases(folder, denied, approved):
    def case(id, name, decision, details, language=""):
        return {"Application No": id, "Name": name, "Decision": decision, "Language": language, **details}

    rows = [
        case("007", "Test Mango", "Rejected", denied),
        case("7", "Test Guava", "Approved", approved, "Hindi"),
        case("A-0031", "Tëst Lychee", "Declined - KYC", approved),
        case("A-0032", "Test Jamun", "Sanctioned", denied),
        case("bad", "Test Amla", "Rejected", denied | {"age": "abc"}),
        case("twice", "Test Fig", "Pending", denied | {"monthly_income": 25_000}),
        case("twice", "Test Lime", "", approved),
        case("=1+1", HOSTILE, "Rejected", denied),
    ]
    return write(folder / "cases.csv", rows)


def open_desk(file):
    return Desk.open(file, product_folder=None, record=Record(file.with_name("record.sqlite")))
