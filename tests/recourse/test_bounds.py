import numpy as np
import pytest

from bot.recourse.bounds import trees
from bot.recourse.ranges import Ranges
from tests.recourse.lenders import FAMILIES, lender

BOUNDED = [family for family in FAMILIES if family != "opaque"]


def limits_and_outputs(family, side):
    """For random boxes: the bound, the outputs of applicants inside, and the bounds at those applicants."""
    product, random = lender(family), np.random.default_rng(0)
    schema = product.schema
    for row in product.reference[:6]:
        columns = [at for at in random.choice([0, 1, 2, 3, 5], 3, replace=False) if not np.isnan(row[at])]
        ranges = Ranges(product, row, columns, ())
        ends = np.tile(row, (2, 20, 1))
        ends[..., columns] = np.nan_to_num(
            product.reference[random.integers(900, size=(2, 20))][..., columns]
        )
        low, high = np.sort(ends, axis=0)
        bound = ranges.bound(ranges.whole(low.min(axis=0), high.max(axis=0)), side)
        inside = low + (high - low) * np.vstack([[0], [1], random.random((20, 1))])[..., np.newaxis]
        inside[..., schema.index("job")] = inside[..., schema.index("job")].round()
        inside = schema.derive(np.clip(inside, low, high).reshape(-1, len(row)))
        least, most, points = low.T.copy(), high.T.copy(), inside.T.copy()
        ranges.follow(least, most)
        yield (
            bound.over(least, most),
            product.model.output(inside).reshape(22, 20),
            bound.over(points, points),
        )


@pytest.mark.parametrize("family", BOUNDED)
@pytest.mark.parametrize("side", [1, -1])
def test_no_applicant_in_a_box_is_beyond_its_bound(family, side):
    for limit, outputs, at_points in limits_and_outputs(family, side):
        assert (side * outputs <= side * limit).all()
        assert (side * outputs.ravel() <= side * at_points).all()
        if family != "binned forest":
            assert np.allclose(outputs.ravel(), at_points, atol=2e-3)


def test_a_table_that_must_be_thinned_still_bounds(monkeypatch):
    monkeypatch.setattr(trees, "_MOST_TABLE_WORDS", 300)
    for limit, outputs, at_points in limits_and_outputs("forest", 1):
        assert (outputs <= limit).all()
        assert (outputs.ravel() <= at_points).all()
