import json
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

import bot
from bot.recourse.methods import face
from bot.recourse.methods.merit import Merit
from bot.recourse.methods.relaxed import relax
from bot.recourse.problem import pose
from bot.recourse.results import NO_CONSTRAINTS, Constraints
from tests.recourse.lenders import denied_rows, linear


def graph_of(product, row, constraints=NO_CONSTRAINTS):
    problem = pose(product, row, constraints)
    box = relax(problem)
    graph = face.build(box, Merit(problem))
    return graph, box.snap(graph.points)


def test_the_path_is_a_shortest_one_to_an_approved_node_whose_values_the_plan_takes(demo):
    hops = []
    for row in denied_rows(demo, 8):
        graph, moved = graph_of(demo, row)
        shortest = dijkstra(csgraph_from_dense(graph.weights, null_value=np.inf), indices=0)
        assert face.shortest_paths(graph.weights)[0] == pytest.approx(shortest)
        for plan in bot.find_plans(demo, demo.schema.decode(row), method="face").plans:
            nodes = [0, *map(graph.positions.tolist().index, plan.path)]
            assert sum(graph.weights[edge] for edge in pairwise(nodes)) == pytest.approx(shortest[nodes[-1]])
            assert plan.actions.items() <= demo.schema.decode(moved[nodes[-1]]).items()
            assert graph.merits[nodes[-1]] >= 0
            hops.append(len(plan.path))
    assert max(hops) > 1


def test_edges_keep_frozen_features_one_way_features_and_the_causal_graph(demo, denied):
    row = demo.schema.encode(denied)
    graph, moved = graph_of(demo, row, Constraints(frozenset(["monthly_income"])))
    start, end = np.nonzero(np.isfinite(graph.weights))
    step, change = demo.schema.columns(moved[end] - moved[start]), demo.schema.columns(moved - row)
    for name in ("age", "employment", "cibil_score", "monthly_income"):
        assert not change[name].any()
    for name in ("months_in_job", "co_applicant_income", "savings"):
        assert step[name].min() == 0 < step[name].max()
    for name in ("existing_emi", "card_utilisation", "loan_amount"):
        assert step[name].min() < 0 == step[name].max()
    assert step["tenure_months"].min() < 0 < step["tenure_months"].max()
    # Repaying a loan spends savings: nobody repays more than they have, or saves as well.
    assert 0 > 12 * change["existing_emi"].min() >= -denied["savings"]
    assert not (change["existing_emi"] * change["savings"]).any()


def test_the_path_follows_the_crowd_round_an_empty_stretch():
    angle = np.linspace(0, np.pi, 300)
    frame = pd.DataFrame({"a": 50 - 40 * np.cos(angle), "b": 10 + 40 * np.sin(angle)})
    action = {"min": 0, "max": 100, "action": {"step": 0.1, "up": 100, "down": 100}}
    spec = {"recourse": {"plausible": False}, "features": {"a": action, "b": action}}
    product = linear({"a": 1.0, "b": 0.0}, -85, spec, frame=frame)
    (plan,) = bot.find_plans(product, {"a": 10, "b": 10}, count=1, method="face").plans
    assert list(plan.path) == sorted(plan.path)
    assert frame.b[list(plan.path)].max() > 49
    assert plan.actions == {"a": round(frame.a[plan.path[-1]], 1)}


def test_an_edge_of_the_same_length_weighs_more_where_applicants_are_few():
    frame = pd.DataFrame({"a": [*np.arange(0, 20, 0.25), *range(20, 100, 4)]})
    spec = {"features": {"a": {"min": 0, "max": 100, "action": {"step": 1, "up": 100}}}}
    graph, moved = graph_of(linear({"a": 1.0}, -90, spec, frame=frame), np.zeros(1))
    node = moved[:, 0].tolist().index
    assert np.inf > graph.weights[node(60), node(64)] > 10 * graph.weights[node(8), node(12)]


def test_other_applicants_positions_stay_out_of_the_explanation(demo, denied):
    report = bot.explain(demo, denied, method="face", depth="technical")
    assert all(plan.path for plan in report.explanation.recourse.plans)
    assert '"path"' not in json.dumps(report.to_dict())
