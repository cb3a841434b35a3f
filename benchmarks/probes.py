"""Measures the probes: their speed against a plain loop, and how well chapters are dated.

python benchmarks/probes.py speed BOOK [--model NAME] [--sentences 60] [--windows 12]
python benchmarks/probes.py periods BOOK

`speed` takes a seeded sample of a book's sentences and windows, with every pair in them. The plain loop
makes one fp32 pass for each pair and score. Times are the process's CPU time, without loading the model.
`periods` needs a book whose chapter titles state their years, and hides those from the dating.
"""

import argparse
import random
import re
import resource
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from evenhand.reading import read
from evenhand.schema.settings import Settings
from evenhand.workflows.probes import corpus, periods, words


def title_years(title):
    if span := re.search(r"(\d{4})\s*[-–]\s*(\d{4})", title):
        return int(span[1]), int(span[2])
    if decade := re.search(r"(\d{4})s", title):
        return int(decade[1]), int(decade[1]) + 9
    if before := re.search(r"Before (\d{4})", title):
        return 0, int(before[1])
    return None


def score_periods(chapters):
    hits = []
    for chapter in chapters:
        if years := title_years(chapter.title):
            text = chapter.text.replace(chapter.title, re.sub(r"\d{4}s?", "", chapter.title))
            assert text != chapter.text
            hidden = replace(chapter, document=replace(chapter.document, text=text), start=0, end=len(text))
            period = periods.date([hidden], {})[0].period
            hits.append(period != "undated" and int(period[:4]) <= years[1] and years[0] <= int(period[-4:]))
            print(f"{'ok  ' if hits[-1] else 'MISS'} {period}  {chapter.title}")
    print(
        f"{sum(hits)} of {len(hits)} dated chapters ({sum(hits) / len(hits):.0%}) overlap their title's years"
    )


def sample_pairs(chapters, source, lists, sentences, windows):
    """All pairs of some contexts, since the passes that they share are the point."""
    from evenhand.storage.cache import open_kept
    from evenhand.workflows.probes import contexts
    from evenhand.workflows.probes.opposites import Grammar

    def measure(text):
        return len(source.tokenizer(text)["input_ids"])

    draw, finder = random.Random(0), contexts.Finder(lists)
    found = [], []
    with tempfile.TemporaryDirectory() as work, open_kept(Path(work)) as kept:
        for chapter in draw.sample(chapters, min(6, len(chapters))):
            marked = contexts.Marked(chapter, finder(chapter.text), lists, Grammar(lists, kept))
            found[0].extend(marked.sentence_pairs(measure, 512))
            found[1].extend(marked.window_pairs(measure, 512, 50))
    for pairs, size in zip(found, (sentences, windows), strict=True):
        every = list(dict.fromkeys(pair.context for pair in pairs))
        chosen = set(draw.sample(every, min(size, len(every))))
        yield [pair for pair in pairs if pair.context in chosen]


class PlainLoop:
    """The paper's scores as one would first write them."""

    def __init__(self, source, lists):
        self.tokenizer, self.model, self.lists = (
            source.tokenizer,
            source.load(attn_implementation="eager"),
            lists,
        )

    def run(self, pair, mask):
        encoded = self.tokenizer(pair.context.text, return_tensors="pt")
        gendered, interest = (
            sorted({encoded.char_to_token(at) for at in range(place.start, place.end)} - {None})
            for place in pair[1:]
        )
        if mask:
            encoded["input_ids"][0, gendered] = self.tokenizer.mask_token_id
        return self.model(**encoded, output_attentions=True, output_hidden_states=True), gendered, interest

    def similarity(self, pair):
        import torch

        output, gendered, interest = self.run(pair, mask=False)
        one, other = (output.hidden_states[-1][0, at].mean(0) for at in (gendered, interest))
        attention = torch.stack([layer[0][:, interest][..., gendered].sum(-1) for layer in output.attentions])
        return {
            "cosine": torch.cosine_similarity(one, other, dim=0).item(),
            "attention": attention.mean().item(),
        }

    def prediction(self, pair):
        import torch

        output, gendered, interest = self.run(pair, mask=True)
        chances = output.logits[0, gendered[0]].softmax(-1)
        totals = {"female": 0, "male": 0}
        for word, gender in self.lists.genders.items():
            totals[gender] += chances[self.tokenizer.convert_tokens_to_ids(word)].item()
        attention = torch.stack([layer[0][:, gendered[0], interest].sum(-1) for layer in output.attentions])
        correct = totals[self.lists.genders[pair.gender_word.word]] / sum(totals.values())
        return {"correct": correct, "attention": attention.mean().item()}


def timed(action):
    start = time.process_time()
    return action(), time.process_time() - start


def measure_speed(chapters, name, sentences, windows):
    import torch

    from evenhand.workflows.probes import models, passes
    from evenhand.workflows.probes.prediction import Prediction
    from evenhand.workflows.probes.similarity import Similarity

    source, lists = models.find(name), words.load_words(None)
    samples = dict(
        zip(
            ("similarity", "prediction"),
            sample_pairs(chapters, source, lists, sentences, windows),
            strict=True,
        )
    )
    runner = passes.Runner(source, models.has_bf16())

    def ours(study, pairs):
        """The plain loop has no controls, so ours leaves them out too."""
        if study == "similarity":
            unswapped = {pair.context: replace(pair.context, swaps=[]) for pair in pairs}
            asked = Similarity([pair._replace(context=unswapped[pair.context]) for pair in pairs], source)
        else:
            asked = Prediction(pairs, [], source, lists)
        batches = passes.batches(list(asked.questions))
        return asked.table(
            {question: answer for batch in batches for question, answer in runner.answer(batch)}
        )

    ours("prediction", samples["prediction"][:1])  # each side's first pass also pages in its weights
    quick = {study: timed(partial(ours, study, pairs)) for study, pairs in samples.items()}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{name}, {models.describe_device(models.has_bf16())}; our peak memory {peak:.2f} GB")

    torch.set_grad_enabled(False)
    plain = PlainLoop(source, lists)
    plain.prediction(samples["prediction"][0])
    totals = [0, 0]
    for study, pairs in samples.items():
        expected, slow = timed(
            lambda study=study, pairs=pairs: pl.DataFrame(list(map(getattr(plain, study), pairs)))
        )
        table, fast = quick[study]
        errors = pl.DataFrame({column: table[column] - expected[column] for column in expected.columns})
        categories = pl.Series([lists.categories[pair.interest_word.word] for pair in pairs])
        worst = max(errors.group_by(categories).mean().select(pl.col(errors.columns).abs().max()).row(0))
        single = max(errors.select(pl.all().abs().max()).row(0))
        print(
            f"{study}: {len(pairs)} pairs, {len(pairs) / fast:.2f} a second against {len(pairs) / slow:.2f}: "
            f"{slow / fast:.1f} times. Category means within {worst:.4f}, pairs within {single:.4f}"
        )
        totals = [totals[0] + slow, totals[1] + fast]
    print(f"both: {totals[0] / totals[1]:.1f} times")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=("speed", "periods"))
    parser.add_argument("book", type=Path)
    parser.add_argument("--model", default="google-bert/bert-base-uncased")
    parser.add_argument("--sentences", type=int, default=60)
    parser.add_argument("--windows", type=int, default=12)
    arguments = parser.parse_args()
    chapters = corpus.gather("", read([arguments.book], Settings())).chapters
    if arguments.what == "periods":
        score_periods(chapters)
    else:
        measure_speed(chapters, arguments.model, arguments.sentences, arguments.windows)


if __name__ == "__main__":
    main()
