import numpy as np
import pandas as pd
import pytest

import bot
from bot.recourse.autoencoder import fit, trained
from bot.recourse.realism import is_realistic
from tests.recourse.lenders import edited, linear


def on_a_curve(along):
    return np.column_stack([along, -along, np.square(along) - 1])


@pytest.fixture(scope="module")
def network():
    return fit(on_a_curve(np.random.default_rng(0).uniform(-1.5, 1.5, 400)))


def differences(function, array):
    """The central differences of a function that reads `array`, in each of its entries."""
    slopes = np.empty_like(array)
    for at in np.ndindex(array.shape):
        kept, ends = array[at], []
        for nudge in (1e-6, -1e-6):
            array[at] = kept + nudge
            ends.append(function())
        array[at], slopes[at] = kept, (ends[0] - ends[1]) / 2e-6
    return slopes


def test_the_training_gradient_is_the_loss_s_finite_differences(network):
    random = np.random.default_rng(1)
    points, noise = random.normal(size=(5, 3)), random.normal(size=(5, 1))
    for array, gradient in zip(network.parameters, network.loss(points, noise)[1], strict=True):
        assert gradient == pytest.approx(differences(lambda: network.loss(points, noise)[0], array), abs=1e-5)


def test_the_error_s_gradient_is_its_finite_differences(network):
    points = np.random.default_rng(2).normal(size=(5, 3))
    expected = differences(lambda: network.error(points).sum(), points)
    assert network.error_gradient(points) == pytest.approx(expected, abs=1e-6)


def test_it_learns_the_curve_that_the_points_lie_on(network):
    unseen = on_a_curve(np.linspace(-1.3, 1.3, 50))
    assert network.error(unseen).max() < 0.1
    assert network.error(unseen + np.array([1.0, 1.0, 0.0])).min() > 1.5


@pytest.fixture(scope="module")
def product():
    """Income and spending go together among real applicants, though the model reads income alone."""
    random = np.random.default_rng(0)
    income = random.uniform(0, 100, 600)
    frame = pd.DataFrame(
        {"income": income, "spending": income + random.normal(0, 2, 600), "age": random.normal(40, 0.1, 600)}
    )
    frame["age"] += income / 10
    action = {"action": {"step": 1, "up": 100, "scale": 10}}
    spec = {
        "recourse": {"plausible": True, "realism": "autoencoder"},
        "features": {"income": action, "spending": action, "age": action},
    }
    return linear({"income": 1.0, "spending": 0.0, "age": 0.0}, -49.5, spec, frame=frame)


def test_the_gate_wants_the_changes_that_go_together_in_real_people(product):
    before = np.array([50.0, 50.0, 45.0])
    after = np.array([[80.0, 80.0, 48.0], [80.0, 50.0, 45.0], [900.0, 900.0, 130.0]])
    assert is_realistic(product, before, after, "autoencoder").tolist() == [True, False, False]


def test_nobody_is_refused_for_an_odd_value_that_they_leave_alone(product):
    before = np.array([70.0, 70.0, 500.0])
    assert is_realistic(product, before, np.array([[72.0, 72.0, 500.0]]), "autoencoder").all()


def test_the_exact_search_keeps_to_the_gate(product):
    applicant = {"income": 40, "spending": 52, "age": 45}
    far = {"income": (90, None)}
    (gated,) = bot.find_plans(product, applicant, count=1, limits=far).plans
    (free,) = bot.find_plans(edited(product, recourse={"plausible": False}), applicant, 1, limits=far).plans
    assert free.actions == {"income": 90}
    assert len(gated.actions) > 1


def test_training_is_seeded_and_happens_only_on_demand(denied):
    first, second = bot.load(), bot.load()
    bot.explain(first, denied, method="wachter")
    assert trained.__wrapped__ not in first._prepared
    assert trained(first).most == trained(second).most
    assert trained.__wrapped__ in first._prepared
