"""The largest models that are taken. Each limit is well above what lenders use."""

from bot.errors import KyunError

MOST_FEATURES = 2_000
MOST_CATEGORIES = 2_000  # In one feature.
MOST_TREES = 20_000
MOST_NODES = 20_000_000
MOST_DEPTH = 500
MOST_FILE_BYTES = 2_000_000_000


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise KyunError(f"The model has more than {limit:,} {what}, which is the limit. Use a smaller one.")


def check_ensemble_size(*, trees: int = 0, nodes: int = 0, depth: int = 0) -> None:
    check_limit(trees, MOST_TREES, "trees")
    check_limit(nodes, MOST_NODES, "tree nodes")
    check_limit(depth, MOST_DEPTH, "levels in a tree")
