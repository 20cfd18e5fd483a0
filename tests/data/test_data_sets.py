"""The tasks on RAG, hallucination, translation and chat, against published figures and ones computed elsewhere."""

import functools
from collections import Counter

import numpy as np
import pytest
from sacrebleu import CHRF
from scipy.stats import spearmanr
from sklearn.metrics import cohen_kappa_score

import polyjudge
from polyjudge._catalog.tasks import task_sets
from polyjudge._stats.bootstrap import group_codes
from polyjudge._stats.reliability import krippendorff_alpha
from support import needs_data

pytestmark = needs_data

UNIT = ["example", "system", "opponent"]
MEMERAG = {  # supported, not, challenging; the sentences with five raters; their alphas
    "en": (261, 126, 13, 226, 0.720, 0.806),
    "de": (333, 125, 10, 272, 0.644, 0.684),
    "es": (370, 185, 8, 276, 0.809, 0.946),
    "fr": (335, 204, 1, 370, 0.693, 0.677),
    "hi": (259, 90, 2, 208, 0.858, 0.817),
}
MUSHROOM = {  # answers, alpha, Spearman of length
    "ar": (150, 0.56, 0.45), "ca": (100, 0.64, 0.30), "cs": (100, 0.58, 0.43), "de": (150, 0.53, 0.46),
    "en": (154, 0.31, 0.16), "es": (152, 0.34, 0.18), "eu": (99, 0.60, 0.39), "fa": (100, 0.48, 0.15),
    "fi": (150, 0.55, 0.49), "fr": (150, 0.81, 0.71), "hi": (150, 0.65, 0.36), "it": (150, 0.75, 0.65),
    "sv": (147, 0.52, 0.26), "zh": (150, 0.18, -0.03),
}  # fmt: skip
AFRIMTE = {  # Wang, Adelani and Stenetorp 2024: rows, Spearman of chrF
    "fr_afrimte_ary": (187, 0.328), "arz_afrimte": (250, 0.321), "fr_afrimte": (250, 0.280),
    "ha_afrimte": (240, 0.301), "ig_afrimte": (120, 0.424), "ki_afrimte": (202, 0.295), "luo_afrimte": (242, 0.279),
    "so_afrimte": (226, 0.279), "sw_afrimte": (157, 0.565), "tw_afrimte": (247, 0.178), "xh_afrimte": (243, 0.161),
    "yo_afrimte": (239, 0.204), "en_afrimte": (212, 0.408),
}  # fmt: skip
TATA = {"ar": 752, "en": 800, "fr": 756, "ha": 756, "ig": 820, "pt": 740, "sw": 752, "yo": 756}
WMT24 = {  # translations, those with no error, Spearman of Claude, o3-mini and GPT-4o
    "cs": (387, 226, 0.357, 0.395, 0.264), "es": (330, 230, 0.321, 0.310, 0.196),
    "hi": (240, 146, 0.250, 0.284, 0.110), "is": (270, 46, 0.602, 0.407, 0.410),
    "ja": (300, 227, 0.188, 0.159, 0.072), "ru": (330, 183, 0.454, 0.370, 0.192),
    "uk": (240, 147, 0.379, 0.178, 0.097), "zh": (300, 220, 0.391, 0.378, 0.232),
}  # fmt: skip
CHAT = {  # turns into the language and into English; the published mean of the baseline system in both directions
    "de": (3255, 3122, 78.047312, 87.565022),
    "fr": (3114, 2988, 80.587669, 77.815261),
    "ko": (2200, 1352, 79.129091, 90.473373),
    "nl": (1945, 1750, 82.660668, 90.982857),
    "pt": (2245, 2250, 61.265033, 73.977778),
}


@functools.cache
def load(name):
    return polyjudge.load(f"judge_meta_{name.removeprefix('judge_meta_')}")


def near(figures, digits=3):
    return pytest.approx(figures, abs=0.501 * 10**-digits)


def alpha(labels, level):
    units = labels.groupby(UNIT).ngroup().to_numpy()
    return krippendorff_alpha(labels["value"].to_numpy(), units, group_codes(labels["example"]), level).value


def means(study):
    return study.labels.groupby(["example", "system"])["value"].mean().round(10)


def length_correlation(study):
    texts = {example.id: example.responses for example in study.examples}
    return spearmanr([len(texts[item][system]) for item, system in means(study).index], means(study))[0]


@pytest.mark.parametrize("language", MEMERAG)
def test_memerag(language):
    supported, unsupported, challenging, *extended = MEMERAG[language]
    study, five = load(f"{language}_memerag"), load(f"{language}_memerag_ext")
    assert len(study.examples) == supported + unsupported + challenging
    assert Counter(study.labels.query("criterion == 'supported'")["value"]) == {1: supported, 0: unsupported}
    assert len({example.group for example in study.examples}) == 250
    assert all(example.context.count("\n\n") >= 4 for example in study.examples)
    alphas = [alpha(labels, "nominal") for _, labels in five.labels.groupby("criterion", sort=False)]
    assert [len(five.examples), *alphas] == near(extended)


def test_memerags_published_number_of_sentences():
    assert sum(len(load(f"{language}_memerag").examples) for language in MEMERAG) == 2322


@pytest.mark.parametrize("language", MUSHROOM)
def test_mushroom(language):
    study = load(f"{language}_mushroom")
    figures = [len(study.examples), alpha(study.labels, "interval"), length_correlation(study)]
    assert figures == pytest.approx(MUSHROOM[language], abs=0.006)
    assert study.provenance[0].thin == (figures[1] < 0.3) and "polyjudge's own" in study.provenance[0].derived


@pytest.mark.parametrize("name", AFRIMTE)
def test_afrimte(name):
    study = load(name)
    chrf = [CHRF().sentence_score(example.responses[""], [example.reference]).score for example in study.examples]
    assert (len(chrf), spearmanr(chrf, study.labels["value"])[0]) == pytest.approx(AFRIMTE[name], abs=0.0015)


def test_z_scores_stay_as_they_are():
    scores = np.concatenate([load(name).labels["value"] for name in AFRIMTE])
    assert (len(scores), scores.min(), scores.max()) == near((2815, -7.95, 1.68), 2)
    studies = [load(name) for name in ("cs_mlqe", "ja_mlqe", "en_mlqe_ps", "en_mlqe_km")]
    scores = np.concatenate([study.labels["value"] for study in studies])
    assert [len(study.examples) for study in studies] == [1000, 1000, 1000, 990]
    assert (scores.min(), scores.max()) == near((-4.81, 2.74), 2)


def test_tata():
    labels = {language: load(f"{language}_tata").labels for language in TATA}
    understood = sum(len(each.query("criterion == 'understandable'")) for each in labels.values())
    assert understood == sum(TATA.values()) - 7 * 8 - 9  # without the ambiguous tables and the faulty cells
    attributable = labels["ar"].query("criterion == 'attributable'")["value"]
    assert (len(attributable), attributable.sum()) == (380, 171)
    for each in labels.values():
        table = each.pivot(index=["example", "system", "rater"], columns="criterion", values="value")
        assert (table.dropna(subset="attributable")["understandable"] == 1).all()
    assert not [example for example in load("en_tata").examples if example.id == "FR302-FR306-en-1"]


def test_cendol():
    for name, rows, expected in [("cendol", 660, 0.825), ("cendol_chat1", 300, 0.698), ("cendol_chat2", 360, 0.536)]:
        study = load(f"id_{name}")
        assert (len(means(study)), alpha(study.labels, "ordinal")) == near((rows, expected))
    for language, counts, length in [
        ("jv", [49, 64, 33, 184], -0.416),
        ("min", [55, 70, 39, 166], -0.307),
        ("su", [100, 17, 27, 186], -0.333),
    ]:
        study = load(f"{language}_cendol")
        assert [(study.labels["value"] == grade).sum() for grade in (4, 3, 2, 1)] == counts
        assert length_correlation(study) == pytest.approx(length, abs=0.003)
        assert len(study.examples) == len(load(f"id_cendol_{language}").examples) == 15
        assert not any("###" in example.input for example in study.examples)


@pytest.mark.parametrize("language", WMT24)
def test_wmt24_error_spans(language):
    study = load(f"{language}_wmt24")
    people = means(study)
    judges = study.verdicts.pivot(index=["example", "system"], columns="rater", values="value").loc[people.index]
    correlations = [spearmanr(people, judges[name])[0] for name in ("claude-3.7-sonnet", "o3-mini", "gpt-4o")]
    assert [len(people), (people == 0).sum(), *correlations] == near(WMT24[language])


@pytest.mark.parametrize("language", CHAT)
def test_wmt24_chat(language):
    directions = [load(f"{language}_wmt24_chat").labels, load(f"en_wmt24_chat_{language}").labels]
    baselines = [labels.query("system == 'baseline'")["value"].mean() for labels in directions]
    assert [*map(len, directions), *baselines] == near(CHAT[language], 5)


def test_the_published_means_into_dutch_and_the_texts_that_they_belong_to():
    study = load("nl_wmt24_chat")
    by_system = sorted(study.labels.groupby("system")["value"].mean(), reverse=True)
    assert by_system == near([98.16, 93.39, 91.30, 85.62, 82.66], 2)
    assert length_correlation(study) == pytest.approx(-0.206, abs=0.002)


@pytest.mark.parametrize(("language", "figures"), [("hr", (1217, 0.574, 291)), ("sr", (1057, 0.420, 103))])
def test_qrev(language, figures):
    study = load(f"{language}_qrev")
    assert (len(means(study)), alpha(study.labels, "interval"), (means(study) == 0).sum()) == near(figures)
    texts = [text for example in study.examples for text in (example.input, *example.responses.values())]
    assert not any("|" in text or "XXX" in text.split() for text in texts)


def test_pandalm():
    study = load("en_pandalm")
    votes = study.ratings.pivot(index="example", columns="rater", values="value")
    people = votes[["annotator1", "annotator2", "annotator3"]]
    majority = people.mode(axis=1)[0]
    assert Counter(majority) == {0: 105, 1: 422, -1: 472}
    kappas = [cohen_kappa_score(people.iloc[:, a], people.iloc[:, b]) for a, b in ((0, 1), (0, 2), (1, 2))]
    assert kappas == near([0.85, 0.88, 0.86], 2)
    assert [(votes[judge] == majority).mean() for judge in ("gpt-3.5-turbo", "pandalm-7b")] == near([0.698, 0.668])
    assert votes["gpt-3.5-turbo"].isna().sum() == 25
    assert all(isinstance(text, str) for example in study.examples for text in example.responses.values())


def test_the_multiwikiqa_survey():
    studies = [load(name) for name in task_sets()["judge_meta_multiwikiqa"]]
    assert len(studies) == 30 and sum(study.labels["rater"].nunique() for study in studies) == 156
    for study in studies:
        assert len(study.labels) == 50 * study.labels["rater"].nunique() and study.provenance[0].thin
        assert not any(example.responses[""].endswith(("?'", '?"', "']", ";'")) for example in study.examples)
    for language, mean, expected in [("da", 2.61, 0.160), ("el", 2.39, 0.127), ("fo", 2.39, 0.629)]:
        labels = load(f"{language}_multiwikiqa").labels
        assert labels["value"].mean() == near(mean, 2) and alpha(labels, "ordinal") == near(expected)
