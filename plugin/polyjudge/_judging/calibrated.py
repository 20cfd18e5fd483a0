"""A saved calibration applied to fresh verdicts."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from polyjudge._records.base import UNKNOWN_LANGUAGE
from polyjudge._records.calibration import Calibration, Fit, Term, length_feature
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import PolyjudgeError, abbreviated
from polyjudge._records.hashing import digest
from polyjudge._records.languages import standard_code
from polyjudge._records.rating import Failure, Rating
from polyjudge._records.signature import Signature, signed_fields

from .plan import Item, Question
from .pooling import mean
from .resolved_judge import ResolvedJudge

PANEL = "panel"
"""The default name of a calibrated judge, and what its signature has in place of a model."""
ALIGNED = "aligned"
"""The name of a judge that `align` made. With a map, it is also the mode in its signature."""

_warn_once = cache(logging.getLogger("polyjudge").warning)


def needs_recorded_judge(calibration: Calibration) -> bool:
    """Returns whether it was fitted on verdicts that polyjudge did not ask for."""
    return not any(term.signature for fit in calibration.fits for term in fit.terms)


def with_calibration_criteria(item: Item, calibration: Calibration | None) -> Item:
    """Returns the item with every criterion that its fits draw on, after its own."""
    if not calibration:
        return item
    criteria = {criterion.name: criterion for criterion in item.criteria}
    for name, criterion in criteria.items():
        fitted = calibration.criteria.get(name, criterion)
        if calibration.learned_from and fitted.steps != criterion.steps:
            raise PolyjudgeError(
                f"The map gives {name} from {fitted.low} to {fitted.high}, and the source has it from {criterion.low} "
                f"to {criterion.high}. Read the source with the --scale and --judge-scale that `align` was given."
            )
        # An aligned judge brings its own wording, whatever the source says.
        if not calibration.learned_from and fitted != criterion:
            raise PolyjudgeError(f"The calibration was fitted on another '{name}', in scale or rubric. Fit it again.")
    for criterion in item.criteria:
        for term in _fit_for(calibration, criterion, item.example.language).terms:
            criteria.setdefault(term.criterion, calibration.criteria[term.criterion])
    return item._replace(criteria=tuple(criteria.values()))


def _fit_for(calibration: Calibration, criterion: Criterion, language: str) -> Fit:
    fits = {(fit.criterion, fit.language): fit for fit in calibration.fits}
    if (criterion.name, language) not in fits:
        for (name, code), fit in fits.items():
            if name == criterion.name and standard_code(code) == standard_code(language):
                return fit
        of_criterion = [fit for fit in calibration.fits if fit.criterion == criterion.name]
        if (
            calibration.learned_from
            and len(of_criterion) == 1
            and UNKNOWN_LANGUAGE in (language, of_criterion[0].language)
        ):
            return of_criterion[0]
        known = abbreviated((f"{name} in {code}" for name, code in fits), 10)
        raise PolyjudgeError(f"The calibration has no fit for {criterion.name} in '{language}'. It has: {known}.")
    return fits[criterion.name, language]


class CalibratedJudge:
    """The rater that maps its members' verdicts to the human scale.

    Args:
        calibration: The saved fits.
        members: The judges whose verdicts the fits weigh.
    """

    def __init__(self, calibration: Calibration, members: Sequence[ResolvedJudge]) -> None:
        self.rater = members[0].settings.name or PANEL
        signed: list[object] = [signed_fields(calibration)]
        if calibration.learned_from and needs_recorded_judge(calibration):  # Then any model can stand behind it.
            signed += [(member.model, member.fingerprint) for member in members if member.model]
        self.signature = str(
            Signature(PANEL, ALIGNED if calibration.learned_from else "calibrated", judge_hash=digest(*signed))
        )
        self._calibration = calibration
        self._members = members
        self._raters_by_term: dict[tuple[Term, str], str] = {}

    def check(self, item: Item) -> None:
        """Raises an error unless the members are the judges that this item's fits were made with."""
        for criterion in item.criteria:
            for term in _fit_for(self._calibration, criterion, item.example.language).terms:
                self._rater_for(term, item.example.language)

    def _rater_for(self, term: Term, language: str) -> str:
        if (term, language) not in self._raters_by_term:
            is_recorded = not self._members[0].model  # The verdicts are at hand, and no model is asked.
            self._raters_by_term[term, language] = term.rater if is_recorded else self._member_for(term, language).rater
        return self._raters_by_term[term, language]

    def _member_for(self, term: Term, language: str) -> ResolvedJudge:
        """Returns the member with the term's signature. Weights mean nothing for any other judge."""
        if self._calibration.learned_from and not term.signature and len(self._members) == 1:
            _warn_once(
                f"This map was fitted on the recorded verdicts of '{term.rater}', and is now given those of "
                f"{self._members[0].model} with polyjudge's prompt. The gain on its card may not hold for them. To be "
                "sure, run `polyjudge align` with --model."
            )
            return self._members[0]
        signatures = [
            member.for_language(language).signature(member.criterion(term.criterion)) for member in self._members
        ]
        for member, signature in zip(self._members, signatures, strict=True):
            if Signature.parse(signature).is_same_judge(Signature.parse(term.signature)):
                return member
        needed = term.signature or f"{term.rater}, a recorded judge,"
        raise PolyjudgeError(
            f"The calibration needs {needed} on {term.criterion}, and this judge is {abbreviated(signatures)}. "
            "Use the judges that it was fitted on, or fit it again on these."
        )

    def ratings(self, item: Item, member_ratings: Iterable[Rating]) -> list[Rating]:
        """Returns a rating for each of the item's criteria. If a verdict that it needs failed, so does the rating."""
        by_rater_and_criterion = defaultdict(list)
        for rating in member_ratings:
            by_rater_and_criterion[rating.rater, rating.criterion].append(rating)
        return [self._rating(item, criterion, by_rater_and_criterion) for criterion in item.criteria]

    def _rating(self, item: Item, criterion: Criterion, member_ratings: dict[tuple[str, str], list[Rating]]) -> Rating:
        fit = _fit_for(self._calibration, criterion, item.example.language)
        learned = self._calibration.learned_from
        is_learned = any(rating.learned for ratings in member_ratings.values() for rating in ratings)
        blank = Question(item.example, criterion, item.system).rating(self.rater)
        blank = blank._replace(
            signature=self.signature, learned=is_learned or bool(learned and learned.includes(item.example))
        )
        total = fit.intercept
        if fit.length_weight or fit.ngrams:
            response = item.example.responses[item.system]
            total += fit.length_weight * length_feature(response) + fit.ngram_score(response)
        for term in fit.terms:
            repeats = member_ratings[self._rater_for(term, item.example.language), term.criterion]
            verdict = mean(rating.value for rating in repeats)
            if verdict is None:
                return blank._replace(failure=repeats[0].failure if repeats else Failure.MISSING.value)
            total += term.weight * verdict
        return blank._replace(value=float(min(max(total, criterion.low), criterion.high)))
