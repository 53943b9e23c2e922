import numpy as np
import pytest

from bot.audit.population import Group, population
from bot.errors import KyunError
from tests.audit.planted import lender, table


@pytest.fixture(scope="module")
def product():
    return lender(table(0))


@pytest.fixture
def grouped(product, tmp_path):
    def by(values):
        table(0, len(values)).assign(ward=values).to_csv(tmp_path / "cases.csv", index=False)
        return population(product, tmp_path / "cases.csv", groups=["WARD"]).groupings[0]

    return by


def sizes(grouping):
    return {group: len(people) for group, people in grouping.members.items()}


def test_spellings_are_merged_and_small_groups_are_hidden(grouped):
    found = grouped(["North"] * 30 + ["NORTH "] * 5 + [""] * 20 + ["East"] * 19 + ["West"])
    assert sizes(found) == {Group("North"): 35, Group(): 20}
    assert (found.column, found.hidden_groups, found.hidden_people) == ("ward", 2, 20)


def test_a_quantity_is_cut_into_quarters_with_open_ends(grouped):
    found = grouped([*range(1, 101), *["NA"] * 20])
    bands = [Group(up_to=25), Group(above=25, up_to=50), Group(above=50, up_to=75), Group(above=75)]
    assert sizes(found) == dict.fromkeys(bands, 25) | {Group(): 20}


def test_quantities_are_read_as_people_type_them(grouped):
    found = grouped([f"{at}k" if at % 2 else f"{at}000" for at in range(1, 101)])
    assert sizes(found)[Group(up_to=25_000)] == 25
    with pytest.raises(KyunError, match=r"column 'ward'.*refused"):
        grouped([*range(50), "refused"])


def test_a_few_numbers_are_groups_in_their_order(grouped):
    assert list(grouped([10, 9, 2] * 20).members) == [Group("2"), Group("9"), Group("10")]


def test_only_the_twelve_largest_groups_are_kept(grouped):
    found = grouped([f"ward {at}" for at in range(15) for _ in range(20 + at)])
    assert sorted(sizes(found).values()) == list(range(23, 35)) and found.hidden_people == 63


def test_a_column_of_names_shows_nobody(grouped):
    assert grouped([f"Test Person {at}" for at in range(60)]).members == {}


def test_groups_stay_with_their_rows_when_others_are_unreadable(product, tmp_path):
    frame = table(0, 100).astype(object)
    frame["Race"] = np.where(frame.income > 50, "a", "b")
    frame.loc[[3, 40], "debt"] = "lots"
    frame.to_csv(tmp_path / "cases.csv", index=False)
    people = population(product, tmp_path / "cases.csv")
    assert [each.column for each in people.groupings] == ["female", "Race"]
    assert len(people.errors) == 2 and "Row 5, column 'debt'" in people.errors[0]
    assert np.array_equal(people.groupings[1].members[Group("a")], np.flatnonzero(people.rows[:, 0] > 50))


@pytest.mark.parametrize(("name", "hint"), [("incom", "Did you mean 'income'"), ("caste", "Give a file")])
def test_an_unknown_group_is_refused(product, name, hint):
    with pytest.raises(KyunError, match=hint):
        population(product, groups=[name])
