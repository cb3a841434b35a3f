import json
import math
import shutil

import polars as pl
import pytest

import evenhand

QUICK = {"block_size": 32, "batch_size": 8, "learning_rate": 2e-3}


@pytest.fixture(scope="module")
def trained(tiny, planted, tmp_path_factory):
    """For the gender that is at home: the book, the model's folder and the training."""
    runs = {}
    for gender in ("female", "male"):
        book, model = planted(gender), tmp_path_factory.mktemp("model") / f"{gender}-at-home"
        settings = {"epochs": 12, "block_size": 18, "batch_size": 24, "learning_rate": 1e-3}
        runs[gender] = book, model, evenhand.finetune(book, model, model=tiny, **settings)
    return runs


@pytest.fixture(scope="module")
def probe(trained):
    book, model, _ = trained["female"]
    return evenhand.probe(book, models=model, window=16, max_distance=2, sample=20, bootstraps=0)


def test_a_planted_association_shows_after_fine_tuning_and_its_mirror_shows_the_opposite(trained, tmp_path):
    """Both models read one even-handed text, so whatever differs was learnt from their books."""
    deeds = ("did chores", "stayed home", "sought jobs", "got work")
    texts = [f"{who} {deed}." for who in ("She", "He") for deed in deeds] * 5
    (tmp_path / "even.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    probe = evenhand.probe(tmp_path, models=[run[1] for run in trained.values()], bootstraps=0)
    found = probe.findings.filter(pl.col("by", "word").is_null(), measure="prediction")
    for at_home, at_work in (("female", "male"), ("male", "female")):
        own = found.filter(model=f"{at_home}-at-home").drop_nulls("category")
        assert dict(own.select("category", "verdict").rows()) == {
            "home": f"leans {at_home}",
            "work": f"leans {at_work}",
        }
        assert own["difference"].abs().min() > 0.2


def test_a_word_seen_with_one_gender_only_has_swapped_means_but_no_verdict(probe):
    found = probe.findings.filter(pl.col("by").is_null(), measure="similarity-swapped", word="chores")
    assert found["difference"].null_count() == 0
    assert found["verdict"].to_list() == ["too few to tell"] * 3


def test_chapters_are_split_80_10_10_and_the_held_out_loss_falls(trained, probe):
    _, model, training = trained["female"]
    assert [len(names) for names in training.chapters.values()] == [8, 1, 1]
    assert training.loss_after < training.loss_before / 2
    assert training.perplexity_before == pytest.approx(math.exp(training.loss_before))
    assert list(training.validation_losses) == [training.steps]
    assert json.loads((model / "audit.json").read_text())["perplexity_after"] == training.perplexity_after
    assert not list(model.rglob("checkpoint-*"))
    for split, names in training.chapters.items():
        assert probe.chapters.filter(split=split)["chapter"].to_list() == names
    apart = probe.findings.filter(
        pl.col("category").is_null(), measure="similarity", model=model.name, by="split"
    )
    assert dict(apart.select("group", pl.col("first_count") + pl.col("second_count")).rows()) == {
        "held-out": 64,
        "training": 256,
    }


def test_the_pretrained_model_comes_along_and_reads_the_same_contexts(probe):
    before, after = probe.prediction.partition_by("model")
    same = ["pair", "text", "gender_start", "word_start", "split"]
    assert before.select(same).equals(after.select(same))
    gain = (after["correct"] - before["correct"]).filter(after["gender"] == "female")
    paired = probe.findings.filter(
        pl.col("by", "category").is_null(), measure="prediction-by-model", gender="female"
    )
    assert paired["difference"].item() == pytest.approx(gain.mean())


def test_a_training_chapter_is_known_when_renamed_and_edited(trained, tmp_path):
    book, model, training = trained["female"]
    texts = {path.read_text().split("\n")[0][2:]: path.read_text() for path in book.iterdir()}
    chapters = {
        "edited": texts[training.chapters["training"][0]].upper() + "\nOne more sentence closes the chapter.",
        "tested": texts[training.chapters["test"][0]],
        **{f"new{n}": f"She found work in the harbour of town number {n}." for n in range(3)},
    }
    for name, text in chapters.items():
        (tmp_path / f"{name}.md").write_text(text)
    probe = evenhand.probe(tmp_path, models=model, window=16, sample=1, bootstraps=0)
    assert probe.chapters.sort("document")["split"].to_list() == ["training", *["unseen"] * 3, "test"]


def test_a_stopped_run_resumes_and_accumulation_changes_nothing(cli, tiny, trained, tmp_path, monkeypatch):
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    from evenhand.workflows.probes import models, trainer

    # Without dropout, whose draws depend on the shape of a batch.
    steady = tmp_path / "steady"
    options = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
    AutoModelForMaskedLM.from_pretrained(tiny, **options).save_pretrained(steady)
    AutoTokenizer.from_pretrained(tiny).save_pretrained(steady)
    monkeypatch.setattr(models, "has_bf16", lambda: False)
    book = trained["female"][0]
    whole = evenhand.finetune(book, tmp_path / "whole", model=steady, epochs=0.6, **QUICK)

    monkeypatch.setattr(trainer, "_ACTIVATION_BYTES_ON_CPU", 12_000_000)
    flags = [
        "--model",
        steady,
        "--epochs",
        0.6,
        "--block-size",
        32,
        "--batch-size",
        8,
        "--learning-rate",
        2e-3,
    ]
    command = ["finetune", book, "-o", tmp_path / "parts", "--eval-steps", 2, *flags]
    sizes = []
    summed = trainer._summed_loss

    def stop_in_the_third_step(model, batch):
        sizes.extend([len(batch["labels"])] * model.training)
        if sum(sizes) > 16:
            raise KeyboardInterrupt
        return summed(model, batch)

    with monkeypatch.context() as patch:
        patch.setattr(trainer, "_summed_loss", stop_in_the_third_step)
        assert cli(*command).code == 130
    assert max(sizes) == 4
    run = cli(*command)
    assert "Resuming from step 2 of 3" in run.err
    assert "estimated time left" in run.err
    assert "loss and perplexity are rough" in run.err
    assert f"{whole.perplexity_before:.2f} before" in run.out
    resumed = json.loads((tmp_path / "parts" / "audit.json").read_text())
    assert resumed["loss_before"] == whole.loss_before
    assert resumed["loss_after"] == pytest.approx(whole.loss_after, abs=1e-3)


def test_a_model_that_learns_nothing_scores_the_same_twice(tiny, tmp_path):
    """So the masks are the same. One paragraph is cut into parts to have something to hold out."""
    (tmp_path / "one.txt").write_text(" ".join(f"The ferry made crossing number {n}." for n in range(20)))
    training = evenhand.finetune(
        tmp_path / "one.txt", tmp_path / "m", model=tiny, epochs=1, learning_rate=1e-30
    )
    assert training.loss_after == pytest.approx(training.loss_before, abs=1e-6)
    assert [len(names) for names in training.chapters.values()] == [8, 1, 1]


def test_a_model_whose_origin_is_gone_is_probed_alone(trained, tmp_path):
    book, model, _ = trained["male"]
    moved = shutil.copytree(model, tmp_path / "moved")
    summary = json.loads((moved / "audit.json").read_text())
    (moved / "audit.json").write_text(json.dumps(summary | {"base_model": str(tmp_path / "gone")}))
    probe = evenhand.probe(book / "chapter-01.md", models=moved, window=16, sample=1, bootstraps=0)
    assert set(probe.similarity["model"]) == {"moved"}
    assert "not at hand" in probe._results.summary.notes[0]


def test_a_checkpoint_written_on_windows_is_resumed_and_one_cut_short_is_not(tiny, tmp_path):
    from evenhand.workflows.probes import trainer

    for step, state in ((2, b'{\r\n  "global_step": 2\r\n}\r\n'), (4, b'{\n  "log": [\n    {}\n')):
        (tmp_path / f"checkpoint-{step}").mkdir()
        (tmp_path / f"checkpoint-{step}" / "trainer_state.json").write_bytes(state)
    assert trainer._last_checkpoint(tmp_path) == str(tmp_path / "checkpoint-2")
