from random import Random

import numpy as np
import pytest

from bot.attribution.lattice import lattice


@pytest.mark.parametrize("count", [127, 641])
def test_every_dimension_has_one_point_in_each_stratum(count):
    strata = np.sort((lattice(count, 30, Random(0)) * count).astype(int))
    assert (strata == np.arange(count)).all()


def test_pairs_of_dimensions_are_far_less_correlated_than_by_chance():
    correlations = np.corrcoef(lattice(641, 13, Random(0)))[np.triu_indices(13, 1)]
    assert np.sqrt(np.mean(correlations**2)) < 0.5 / np.sqrt(641)
