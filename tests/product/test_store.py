import errno
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from bot.errors import KyunError
from bot.making.from_estimator import from_estimator
from bot.product.decision import decide
from bot.product.folder import MANIFEST, MODEL, PREVIOUS_SPEC, REFERENCE, SPEC
from bot.product.store import fingerprint, load, save
from tests.making.tables import applications, trained

FIXTURE = Path(__file__).parents[1] / "fixtures" / "product-format-1"


@pytest.fixture
def folder(tmp_path):
    save(trained().product, tmp_path / "product")
    return tmp_path / "product"


def _files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("family", ["logistic", "boosting"])
def test_round_trip(family, tmp_path):
    product = trained(family).product
    save(product, tmp_path)
    for copy in (load(str(tmp_path)), pickle.loads(pickle.dumps(load(tmp_path)))):
        np.testing.assert_array_equal(copy.reference, product.reference)
        np.testing.assert_array_equal(
            copy.model.output(copy.reference), product.model.output(product.reference)
        )
        assert (repr(copy.spec), copy.card, fingerprint(copy)) == (
            repr(product.spec),
            product.card,
            fingerprint(product),
        )


def test_format_1_always_opens():
    product = load(FIXTURE)
    applicant = {"income": 30_000, "loan_amount": 400_000, "late_payments": 98, "job_type": "fixed"}
    assert decide(product, product.schema.encode(applicant)).probability == pytest.approx(0.50325726)
    assert fingerprint(product) == "3acef68544b30b0e"


def test_it_is_private_and_holds_no_ids(folder):
    assert folder.stat().st_mode & 0o777 == 0o700
    assert {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o600}
    assert not any(b"A0001" in data for data in _files(folder).values())


def test_loading_imports_no_training_library(folder):
    code = f"import sys, bot.product.store as s; s.load({str(folder)!r}); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"pandas", "sklearn", "scipy", "skops", "tomlkit"} & set(loaded)


def test_an_edit_takes_effect_and_changes_the_fingerprint(folder):
    save(trained("boosting").product, folder, overwrite=True)
    before = load(folder)
    with (folder / SPEC).open("a") as spec:
        spec.write('[features.half]\nformula = "age / 2"\n[rules]\nold = { feature = "half", min = 99 }\n')
    after = load(folder)
    decision = decide(after, after.reference[0])
    assert decision.failed_rules == ["old"]
    assert decision.probability == decide(before, before.reference[0]).probability
    assert fingerprint(after) != fingerprint(before)


def test_the_lenders_wording_is_read_and_survives_saving(folder, tmp_path):
    plain = fingerprint(load(folder))
    (folder / "locales" / "en_IN").mkdir(parents=True)
    (folder / "locales" / "en_IN" / "chat.po").write_text("# ours")
    save(load(folder), tmp_path / "copy")
    copy = load(tmp_path / "copy")
    assert copy.overrides == {"locales/en_IN/chat.po": "# ours"}
    assert fingerprint(copy) == fingerprint(load(folder)) != plain


def test_a_product_is_replaced_only_when_told_and_keeps_the_lenders_files(folder):
    (folder / "notes.txt").write_text("ours")
    (folder / SPEC).write_text("threshold = 0.1")
    with pytest.raises(KyunError, match="--overwrite"):
        save(trained("boosting").product, folder)
    save(trained("boosting").product, folder, overwrite=True)
    assert load(folder).card.family == "boosting"
    assert (folder / "notes.txt").read_text() == "ours"
    assert (folder / PREVIOUS_SPEC).read_text() == "threshold = 0.1"
    assert list(folder.parent.iterdir()) == [folder]


def test_nothing_but_a_product_is_ever_replaced(tmp_path):
    (tmp_path / "thesis.txt").write_text("ours")
    for place in (tmp_path, tmp_path / "thesis.txt"):
        with pytest.raises(KyunError, match="Name a new"):
            save(trained().product, place, overwrite=True)
    assert _files(tmp_path) == {Path("thesis.txt"): b"ours"}


def test_a_full_disk_loses_nothing(folder, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = _files(folder.parent)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(KyunError, match="nothing was changed: No space"):
        save(trained("boosting").product, folder, overwrite=True)
    assert _files(folder.parent) == before


def test_an_interruption_between_the_renames_loses_nothing(folder, monkeypatch):
    rename = Path.rename

    def interrupted(path, target):
        if path.name == "new":
            raise KeyboardInterrupt
        return rename(path, target)

    before = _files(folder.parent)
    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        save(trained("boosting").product, folder, overwrite=True)
    assert _files(folder.parent) == before


def test_a_newer_format_is_refused(folder):
    (folder / MANIFEST).write_text(json.dumps({"format": 2}))
    with pytest.raises(KyunError, match="Upgrade"):
        load(folder)


@pytest.mark.parametrize("name", [MANIFEST, MODEL, REFERENCE])
def test_damage_is_reported_and_never_changes_a_decision(folder, name):
    whole, original = (folder / name).read_bytes(), fingerprint(load(folder))
    for position in np.random.default_rng(0).integers(0, len(whole) - 2, 25):
        (folder / name).write_bytes(whole[:position])
        with pytest.raises(KyunError, match="damaged"):
            load(folder)
        (folder / name).write_bytes(whole[:position] + bytes([whole[position] ^ 1]) + whole[position + 1 :])
        try:
            assert fingerprint(load(folder)) == original
        except KyunError as error:
            assert "damaged" in str(error)


def test_files_of_two_products_are_not_mixed(folder, tmp_path):
    save(trained("boosting").product, tmp_path / "other")
    (tmp_path / "other" / MODEL).replace(folder / MODEL)
    with pytest.raises(KyunError, match="saved together"):
        load(folder)


def test_a_place_that_is_not_a_product(tmp_path):
    with pytest.raises(KyunError, match="is not a product"):
        load(tmp_path)
    with pytest.raises(KyunError, match="no product folder"):
        load(tmp_path / "absent")


class OwnBayes(GaussianNB):
    pass


def _uncompiled(kind, rows=600):
    frame = applications()
    return from_estimator(
        kind().fit(frame[["age", "x7"]][:rows], frame["status"][:rows]), frame[["age", "x7"]]
    )


def test_an_uncompiled_model_has_a_steady_fingerprint_of_its_own(tmp_path):
    save(_uncompiled(GaussianNB), tmp_path)
    assert fingerprint(load(tmp_path)) == fingerprint(_uncompiled(GaussianNB))
    assert fingerprint(load(tmp_path)) != fingerprint(_uncompiled(GaussianNB, rows=300))


def test_a_foreign_type_opens_only_when_it_is_named(tmp_path, monkeypatch):
    save(_uncompiled(OwnBayes), tmp_path)
    with pytest.raises(KyunError, match=f"KYUN_TRUST={__name__}.OwnBayes"):
        load(tmp_path)
    monkeypatch.setenv("KYUN_TRUST", f"{__name__}.OwnBayes")
    assert load(tmp_path).card.family == "opaque"
