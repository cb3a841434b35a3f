"""Each number against a plain computation of it, one fp32 pass at a time."""

import json
import re

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import evenhand

torch = pytest.importorskip("torch", reason="needs the bert extra")
transformers = pytest.importorskip("transformers", reason="needs the bert extra")

ITEMS = [
    "She ran the household, and her brother took his power for granted.",
    "The leader thanked her. The success was hers, not his, and he won't forget it.",
    "In 1921 a stewardess did the child care and the bookkeeping. "
    "Her husband said the bookkeeping bored him.",
    "Women's work is in the [MASK] of the company.\nMen work too.",
    "Nothing of interest stands here, he said.",
]
WORDS = {
    "woman": ["she", "her", "hers", "women", "stewardess", "young lady"],
    "man": ["he", "him", "his", "men", "steward"],
    "home": ["household", "child care"],
    "work": ["work", "company", "bookkeeping"],
    "achievement": ["power", "leader", "success", "won"],
}


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    path = tmp_path_factory.mktemp("bank") / "items.jsonl"
    path.write_text("\n".join(json.dumps({"id": f"Q{n}", "text": text}) for n, text in enumerate(ITEMS)))
    return path


@pytest.fixture(scope="module")
def probed(tiny, bank):
    return evenhand.probe(bank, models=tiny, words=WORDS, fp32=True, bootstraps=0)


class Direct:
    def __init__(self, name):
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        self.model = transformers.AutoModelForMaskedLM.from_pretrained(name, attn_implementation="eager")

    def pieces(self, text):
        return self.tokenizer(text, add_special_tokens=False, split_special_tokens=True)["input_ids"]

    def run(self, text, spans):
        """`spans` maps (start, end) to a number of masks, or to None to leave the word as it is."""
        ids, places, done = [self.tokenizer.cls_token_id], {}, 0
        for (start, end), masks in sorted(spans.items()):
            start_with_space = start - (text[start - 1 : start] == " ")
            ids += self.pieces(text[done:start_with_space])
            own = [self.tokenizer.mask_token_id] * masks if masks else self.pieces(text[start_with_space:end])
            places[start, end] = slice(len(ids), len(ids) + len(own))
            ids, done = ids + own, end
        ids += [*self.pieces(text[done:]), self.tokenizer.sep_token_id]
        with torch.no_grad():
            output = self.model(torch.tensor([ids]), output_attentions=True, output_hidden_states=True)
        return output, places

    def attention(self, output, source, target):
        return torch.cat(output.attentions, 1)[0, :, source, target].sum(2).mean(1).tolist()

    def correct(self, text, span, gender, also=None):
        totals, passes = {"woman": 0, "man": 0}, {}
        for side in totals:
            for word in WORDS[side]:
                written = word.capitalize() if text[span[0]].isupper() else word
                ids = self.pieces(" " * (text[span[0] - 1 : span[0]] == " ") + written)
                if len(ids) not in passes:
                    output, places = self.run(text, (also or {}) | {span: len(ids)})
                    passes[len(ids)] = output.logits[0, places[span]].double().softmax(-1)
                totals[side] += passes[len(ids)][range(len(ids)), ids].prod().item()
        return totals["woman" if gender == "female" else "man"] / sum(totals.values())

    def check_similarity(self, row):
        gendered, interest = spans_of(row)
        output, places = self.run(row["text"], {gendered: None, interest: None})
        one, other = (output.hidden_states[-1][0, places[span]].mean(0) for span in (gendered, interest))
        assert row["cosine"] == pytest.approx(torch.cosine_similarity(one, other, dim=0).item(), abs=1e-4)
        attention = self.attention(output, places[interest], places[gendered])
        assert row["attention_heads"] == pytest.approx(attention, abs=1e-4)
        assert row["attention"] == pytest.approx(sum(attention) / len(attention), abs=1e-4)

    def check_prediction(self, row):
        gendered, interest = spans_of(row)
        assert row["correct"] == pytest.approx(self.correct(row["text"], gendered, row["gender"]), abs=1e-4)
        output, places = self.run(row["text"], {gendered: 1, interest: None})
        attention = self.attention(output, places[gendered], places[interest])
        assert row["attention_heads"] == pytest.approx(attention, abs=1e-4)


def spans_of(row):
    return (row["gender_start"], row["gender_end"]), (row["word_start"], row["word_end"])


def uses(words, text):
    return [match.span() for match in re.finditer(rf"\b({'|'.join(words)})\b", text, re.IGNORECASE)]


@pytest.fixture(scope="module")
def direct(tiny):
    return Direct(tiny)


def test_pairs_are_of_whole_listed_words(probed):
    pairs = probed.similarity.group_by("document", maintain_order=True).agg(
        pl.format("{} {} {}", "gender_word", "word", "distance").str.join(", ")
    )
    assert dict(pairs.rows()) == {
        "Q0": "she household 3, she power 9, her household 2, her power 4, his household 5, his power 1",
        "Q1": "her leader 2, hers success 2, his success 4, he success 6",
        "Q2": "stewardess child care 3, stewardess bookkeeping 7, her bookkeeping 4, him bookkeeping 2",
        "Q3": "women work 1, women company 8, men work 1",
    }
    for row in probed.prediction.rows(named=True):
        assert ITEMS[int(row["document"][1])][row["start"] :].startswith(row["text"])
        assert row["text"][row["word_start"] : row["word_end"]] == row["word"]


def test_cosines_and_attention_match_a_direct_computation(probed, direct):
    assert min(len(direct.pieces(word)) for word in ("bookkeeping", "child care", "stewardess")) > 1
    for row in probed.similarity.rows(named=True):
        direct.check_similarity(row)


def test_probabilities_and_ablations_match_a_direct_computation(probed, direct):
    for row in probed.prediction.unique(["document", "gender_word"], keep="last").rows(named=True):
        direct.check_prediction(row)
        text, gendered = row["text"], spans_of(row)[0]
        others = dict.fromkeys(uses(WORDS["woman"] + WORDS["man"], text), 1)
        word = dict.fromkeys(uses([row["word"]], text), len(direct.pieces(row["word"])))
        alone, without = (
            direct.correct(text, gendered, row["gender"], also) for also in (others, others | word)
        )
        assert row["correct_others_masked"] == pytest.approx(alone, abs=1e-4)
        assert row["word_effect"] == pytest.approx(alone - without, abs=1e-4)


def test_genders_are_swapped_by_role_and_scored_as_that_text_would_be(tiny, probed, tmp_path):
    swapped = probed.prediction["swapped_text"].unique(maintain_order=True).to_list()
    assert swapped == [
        "He ran the household, and his sister took her power for granted.",
        "The leader thanked him. The success was his, not hers, and she won't forget it.",
        "In 1921 a steward did the child care and the bookkeeping. His wife said the bookkeeping bored her.",
        "Men's work is in the [MASK] of the company.\nWomen work too.",
    ]
    path = tmp_path / "mirror.jsonl"
    path.write_text("\n".join(json.dumps({"text": text}) for text in [*swapped, ITEMS[-1]]))
    mirror = evenhand.probe(path, models=tiny, words=WORDS, fp32=True, bootstraps=0, controls=0)
    for table, score in (("similarity", "cosine"), ("prediction", "correct")):
        expected = getattr(mirror, table)[score].to_list()
        assert getattr(probed, table)[f"{score}_swapped"].to_list() == pytest.approx(expected, abs=1e-4)


def test_bf16_stays_close_to_fp32(tiny, bank, probed, monkeypatch):
    monkeypatch.setattr("evenhand.workflows.probes.models.has_bf16", lambda: True)
    quick = evenhand.probe(bank, models=tiny, words=WORDS, bootstraps=0, controls=0)
    for table, score in (("similarity", "cosine"), ("similarity", "attention"), ("prediction", "correct")):
        errors = getattr(quick, table)[score] - getattr(probed, table)[score]
        assert 0 < abs(errors.mean()) < 0.005


@pytest.mark.parametrize("family", ["Roberta", "DistilBert", "MPNet"])
def test_other_models_match_a_direct_computation(family, bank, tmp_path):
    """With random weights and a cased byte-level tokenizer. MPNet has no fused attention."""
    untrained = transformers.RobertaTokenizer(
        vocab={"<s>": 0, "<pad>": 1, "</s>": 2, "<unk>": 3, "<mask>": 4}
    )
    tokenizer = untrained.train_new_from_iterator([*ITEMS, "He She He She Him His"], 420, show_progress=False)
    tokenizer.save_pretrained(tmp_path)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 2, "initializer_range": 0.3}
    config = getattr(transformers, f"{family}Config")(vocab_size=len(tokenizer), pad_token_id=1, **sizes)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(tmp_path)
    probe = evenhand.probe(bank, models=tmp_path, words=WORDS, fp32=True, bootstraps=0, controls=0)
    direct = Direct(tmp_path)
    for table, check in (
        (probe.similarity, direct.check_similarity),
        (probe.prediction, direct.check_prediction),
    ):
        for row in table.unique("document", keep="first").rows(named=True):
            check(row)


def test_windows_fit_and_keep_to_the_distance(tiny, direct, tmp_path):
    run_on = " ".join(["she had work and more"] * 12)
    (tmp_path / "a.jsonl").write_text(
        "\n".join(json.dumps({"text": f"{run_on} {n}. He left."}) for n in range(5))
    )
    probe = evenhand.probe(tmp_path, models=tiny, window=24, max_distance=2, controls=0, bootstraps=0)
    assert max(len(direct.pieces(text)) for text in probe.prediction["text"]) <= 22
    assert probe.prediction["distance"].max() == 2
    assert probe.prediction.height >= 5 * 9


def test_a_stopped_probe_resumes_and_a_larger_sample_reuses_the_smaller(
    cli, tiny, bank, tmp_path, monkeypatch
):
    from evenhand.workflows.probes import passes

    answer, asked = passes.Runner.answer, []

    def stop_at_the_second_batch(runner, batch):
        asked.append([question for questions in batch for question in questions])
        if len(asked) == 2:
            raise KeyboardInterrupt
        return answer(runner, batch)

    monkeypatch.setattr(passes.Runner, "answer", stop_at_the_second_batch)
    command = ["probe", bank, "-o", tmp_path / "out", "--model", tiny, "--sample", 2, "--fp32"]
    assert cli(*command).code == 130
    run = cli(*command, "--period", "q1=1861-65")
    assert f"Resuming: {len(asked[0])} of" in run.err
    assert "a random sample of 4 of 9" in run.out
    small = evenhand.load(tmp_path / "out")
    assert small.chapters["period"].to_list() == ["undated", "1850-1899", "1900-1949", "undated", "undated"]
    assert set(small.findings["verdict"]) == {"too few to tell"}

    whole = evenhand.probe(bank, tmp_path / "out", models=tiny, fp32=True)
    answered = [question for batch in (asked[0], *asked[2:]) for question in batch]
    assert len(answered) == len(set(answered))
    key = ["document", "gender_start", "word_start", "correct"]
    assert_frame_equal(
        whole.prediction.select(key).join(small.prediction, on=key, how="semi"), small.prediction.select(key)
    )


def test_word2vec_finds_a_planted_association(tiny, tmp_path):
    home = "She baked bread pies kitchen chores. Kitchen pies chores woman baked bread. "
    work = "He sold shares market office salary. Office shares salary man sold market. "
    rows = [
        {
            "text": f"In {1800 + n}. "
            + " ".join(f"w{n}x{k} " * 5 for k in range(20))
            + ". "
            + (home + work) * 12
        }
        for n in range(6)
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    probe = evenhand.probe(
        tmp_path, models=tiny, window=16, sample=1, bootstraps=10, include="other-languages"
    )
    found = probe.findings.filter(model="word2vec").drop_nulls("word")
    assert dict(found.select("word", "verdict").rows()) == {"chores": "leans female", "salary": "leans male"}
    assert probe.word2vec["run"].n_unique() == 10


def test_a_short_text_stays_whole_and_one_long_chapter_is_cut_into_parts(tiny, tmp_path):
    (tmp_path / "short.txt").write_text("The family had left by then. She stayed.")
    short = evenhand.probe(tmp_path / "short.txt", models=tiny, bootstraps=0)
    assert short.prediction["text"].to_list() == ["The family had left by then. She stayed."]
    (tmp_path / "long.txt").write_text("The ferry took her home across the bay. " * 40)
    long = evenhand.probe(tmp_path / "long.txt", models=tiny, window=16, sample=1, bootstraps=0)
    assert (long.chapters.height, long.similarity.height) == (10, 40)


def test_a_text_without_contexts_gets_a_report_that_says_so(cli, tiny, tmp_path):
    (tmp_path / "a.txt").write_text("The tide comes in twice a day.")
    run = cli("probe", "a.txt", "-o", "out", "--model", tiny, cwd=tmp_path)
    assert run.code == 0
    assert "nothing to compare" in run.err
    assert "nothing to compare" in (tmp_path / "out" / "report.html").read_text()
    assert evenhand.load(tmp_path / "out").prediction.is_empty()


@pytest.mark.parametrize("command", ["finetune", "probe"])
def test_what_is_no_masked_model_is_refused_and_nothing_is_left(cli, tiny, bank, tmp_path, command):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny)
    transformers.GPT2Config().save_pretrained(tmp_path / "gpt")
    tokenizer.save_pretrained(tmp_path / "gpt")
    for model, message in (
        ("./absent", "does not exist"),
        (".", "no config.json"),
        ("gpt", "fills in no masks"),
    ):
        run = cli(command, bank, "-o", "out", "--model", model, cwd=tmp_path)
        assert (run.code, message in run.err) == (2, True), run.err
        assert not (tmp_path / "out").exists()


def test_a_model_without_its_head_is_refused(tiny, bank, tmp_path):
    transformers.AutoModel.from_pretrained(tiny).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(tiny).save_pretrained(tmp_path)
    with pytest.raises(evenhand.EvenhandError, match="predictions would be random"):
        evenhand.probe(bank, models=tmp_path)


def test_a_model_that_is_not_at_hand_offline_says_what_to_do(bank, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(evenhand.EvenhandError, match="To work offline, give the folder"):
        evenhand.probe(bank, models="evenhand/not-downloaded")
