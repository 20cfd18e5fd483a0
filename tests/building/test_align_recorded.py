"""`align` from recorded verdicts: a map, and no model."""

import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

import polyjudge
from labelled import judge_that, lot, rows, sheet, truth, with_judge
from polyjudge import Judge
from support import MODEL, ROOT, needs_data, value

PRESET = "aligned/judge.yaml"


def label(response):
    """People also dislike snow, which the judge ignores."""
    return max(1, truth(response) - 2 * response.count("elur"))


def recorded(documents=60, **options):
    return with_judge(rows(documents, label=label, **options), lambda row: truth(row["response"]))


def align(cli, source, *options):
    done = cli("align", source, "-o", "aligned", "--json", *options)
    return pd.DataFrame(done.rows), " ".join(done.err.split())


@pytest.mark.slow
@needs_data
def test_basque_basse_gains_on_new_documents_and_on_new_systems(cli):
    result, card = align(cli, "judge_meta_eu_basse", "--judge", "gpt-4o")
    means = result.query("criterion != ''").groupby(["rater", "statistic"])["value"].mean()
    assert means["gpt-4o", "pearson"] == pytest.approx(0.43, abs=0.005)
    assert 0.64 <= means["aligned", "pearson"] < 0.7 and 0.52 <= means["aligned", "pearson_new_systems"] < 0.58
    assert means["baseline:text", "pearson"] == pytest.approx(0.58, abs=0.025)
    assert value(result, "mean_agreement", rater="aligned") == pytest.approx(means["aligned", "pearson"])
    assert "rewards a style" in card and "The judge adds to the text alone" in card
    table = Path("aligned/card.md").read_text(encoding="utf-8").split("\n\n")[3]
    assert " ".join(table.split()) in " ".join((ROOT / "docs/aligning.md").read_text(encoding="utf-8").split())


def test_the_saved_map_is_scikit_learns_ridge_and_applies_without_a_model(cli):
    made = recorded()
    result, _ = align(cli, sheet(made))
    assert result.query("statistic == 'gain'")["low"].item() > 0.1
    (fit,) = json.loads(Path("aligned/map.json").read_bytes())["fits"]
    assert fit["ngrams"]["elu"][1] < 0

    new = recorded(10, first=900)
    cli("rate", sheet(new, "new.csv"), "--preset", PRESET, "-o", "new")
    found = polyjudge.load("new").verdicts.query("rater == 'aligned'").set_index(["example", "system"])
    old_rows, new_rows = made[:180], new[:30]
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), lowercase=False, sublinear_tf=True, min_df=3)
    vectorizer.fit([row["response"] for row in old_rows])

    def dense(some):
        return np.array([[truth(row["response"]), np.log1p(len(row["response"]))] for row in some])

    def features(some):
        scaled = (dense(some) - dense(old_rows).mean(0)) / dense(old_rows).std(0) * 0.1**0.5
        return np.hstack([scaled, vectorizer.transform([row["response"] for row in some]).toarray()])

    expected = Ridge(alpha=1).fit(features(old_rows), [row["score"] for row in old_rows]).predict(features(new_rows))
    assert [found.loc[(row["item"], row["system"]), "value"] for row in new_rows] == pytest.approx(
        expected.clip(1, 5), abs=1e-4
    )
    assert not found["learned"].any()
    assert "was aligned on 60 of these 60" in cli("rate", "ratings.csv", "--preset", PRESET, "-o", "old").err
    assert '"learned from these items"' in " ".join(cli("agreement", "old").out.split())
    assert "learned from" not in cli("agreement", "aligned/tested").out


def test_without_text_the_map_reads_only_verdicts(cli):
    reversed_scale = with_judge(rows(), lambda row: 6 - row["score"])
    result, card = align(cli, sheet(reversed_scale), "--no-text")
    (fit,) = json.loads(Path("aligned/map.json").read_bytes())["fits"]
    assert value(result, "pearson", rater="aligned") > 0.99 and "rewards a style" not in card
    assert (fit["ngrams"], fit["length_weight"]) == ({}, 0)


def test_a_judge_that_adds_nothing_to_the_text_is_called_so(cli):
    made = with_judge(rows(label=lambda text: 1 if "elur" in text else 5), lambda row: lot(row["response"]))
    _, card = align(cli, sheet(made), "--scale", "1-5")
    assert "The aligned judge is better" in card and "the judge adds nothing to the text alone" in card


def test_yes_or_no_is_measured_in_kappa(cli):
    made = with_judge(rows(label=lambda text: "no" if "elur" in text else "yes"), lambda row: "yes")
    result, _ = align(cli, sheet(made))
    assert value(result, "kappa", rater="aligned") > 0.8 and value(result, "gain") > 0.8


def test_a_map_for_a_recorded_judge_warns_when_a_model_stands_behind_it(cli, server, caplog):
    align(cli, sheet(recorded()), "--judge", "GPT")
    server.reply = judge_that(lambda prompt, body: True, verdict=lambda response: 4)
    scores = [Judge(model=MODEL, preset=PRESET).score(response=f"hiri {word} bide").value for word in ("elur", "lur")]
    assert scores[0] < scores[1] - 0.5 and "The gain on its card may not hold" in caplog.text
    assert "no verdicts of 'gpt'" in cli("rate", sheet(rows(3), "new.csv"), "--preset", PRESET, "-o", "new", code=2).err


def test_a_saved_study_gives_its_judges_settings_and_its_verdicts_are_never_paid_again(cli, server):
    server.reply = judge_that(lambda prompt, body: True)
    cli("rate", sheet(rows(60, label=label)), "--model", MODEL, "-S", "mode=json", "-S", "max_tokens=99", "-o", "study")
    _, card = align(cli, "study")
    cli("rate", "study", "--preset", PRESET, "-o", "study")
    assert len(server.requests) == 180 and "settings the source does not hold" not in card
    assert len(polyjudge.load("study", judge="aligned").verdicts) == 180
    other = cli("rate", "study", "--preset", PRESET, "-S", "mode=feedback", "-o", "other", code=2)
    assert "The calibration needs" in other.err


@pytest.mark.slow
def test_shuffled_labels_rarely_give_a_gain():
    made, claims = recorded(30), 0
    for seed in range(20):
        labels = random.Random(seed).sample([row["score"] for row in made[:90]], 90)
        shuffled = [row | {"score": score} for row, score in zip(made, labels, strict=False)] + made[90:]
        polyjudge.align(polyjudge.load(shuffled), "gpt", output=f"run{seed}")
        claims += Path(f"run{seed}/map.json").exists()
    assert claims <= 1


@pytest.mark.parametrize(
    ("made", "options", "message"),
    [
        (recorded(10), (), "About 300 labels are needed"),
        (rows(), (), "Name a model with --model"),
        (
            with_judge(rows(), lambda row: 3) + with_judge(rows(), lambda row: 2, "other")[150:],
            (),
            "Choose one with --judge",
        ),
        (recorded(), ("--writer", MODEL), "Add --model"),
    ],
)
def test_what_cannot_work_says_why(cli, made, options, message):
    assert message in cli("align", sheet(made), "-o", "aligned", *options, code=2).err
    assert not Path("aligned").exists()


def test_a_rare_answer_keeps_its_agreement(cli):
    made = rows(100, label=lambda text: "yes" if lot(text, 8) == 1 else "no")
    made = with_judge(made, lambda row: "yes" if row["score"] == "yes" or lot(f"x{row['response']}", 6) == 1 else "no")
    result, _ = align(cli, sheet(made))
    assert value(result, "kappa", rater="aligned") == pytest.approx(value(result, "kappa", rater="gpt"), abs=0.1)
