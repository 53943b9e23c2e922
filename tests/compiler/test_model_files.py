import joblib
import numpy as np
import pytest
import skops.io
from sklearn.preprocessing import FunctionTransformer

from bot.compiler.compile import compile_model
from bot.compiler.model_files import read_model
from bot.errors import KyunError
from bot.models.limits import MOST_FILE_BYTES
from tests import zoo


def saved(family, path):
    pipeline = zoo.pipeline(family)
    if path.suffix == ".skops":
        skops.io.dump(pipeline, path)
    else:
        (pipeline.booster_ if family == "lightgbm" else pipeline).save_model(path)
    return path


FILES = [("xgboost", "m.json"), ("xgboost", "m.ubj"), ("lightgbm", "m.txt")]
FILES += [
    (family, "m.skops") for family in ("tree", "native_boosting", "gradient_boosting", "isotonic", "mlp")
]


@pytest.mark.parametrize(("family", "name"), FILES)
def test_a_saved_model_scores_as_it_did(family, name, tmp_path):
    compiled = compile_model(read_model(saved(family, tmp_path / name)), zoo.INPUTS, zoo.rows(), good=1)
    assert compiled.obstacle is None
    np.testing.assert_allclose(compiled.model.output(zoo.rows()), zoo.model(family).output(zoo.rows()))


@pytest.mark.parametrize("share", [0, 0.5])
@pytest.mark.parametrize(("family", "name"), [FILES[0], *FILES[2:4]])
def test_a_file_cut_short_is_refused(family, name, share, tmp_path):
    path = saved(family, tmp_path / name)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(KyunError):
        read_model(path)


def test_a_pickle_needs_the_flag_whatever_it_is_called(tmp_path):
    joblib.dump(zoo.pipeline("logistic"), path := tmp_path / "model.skops")
    with pytest.raises(KyunError, match="--allow-pickle"):
        read_model(path)
    assert list(read_model(path, allow_pickle=True).classes_) == [0, 1]


def test_a_function_that_opens_files_must_be_trusted_by_name(tmp_path):
    skops.io.dump(FunctionTransformer(np.load), path := tmp_path / "model.skops")
    with pytest.raises(KyunError, match=r"--trust numpy\.load"):
        read_model(path)
    assert read_model(path, trust=["numpy.load"]).func is np.load


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "model.skops").open("wb") as file:
        file.truncate(MOST_FILE_BYTES + 1)  # Sparse, so it takes no room.
    with pytest.raises(KyunError, match="bytes in its file"):
        read_model(tmp_path / "model.skops")
