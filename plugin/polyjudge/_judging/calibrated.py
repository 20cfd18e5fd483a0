"""A saved calibration applied to fresh verdicts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from polyjudge._records.calibration import Calibration, Fit, Term, length_feature
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import PolyjudgeError, abbreviated
from polyjudge._records.languages import standard_code
from polyjudge._records.rating import Rating
from polyjudge._records.signature import Signature, digest, signed_fields

from .plan import Item, Question
from .pooling import mean
from .resolved_judge import ResolvedJudge

PANEL = "panel"
"""The default name of a calibrated judge, and what its signature has in place of a model."""


def with_calibration_criteria(item: Item, calibration: Calibration | None) -> Item:
    """Returns the item with every criterion that its fits draw on, after its own."""
    if not calibration:
        return item
    criteria = {criterion.name: criterion for criterion in item.criteria}
    for name, criterion in criteria.items():
        if calibration.criteria.get(name, criterion) != criterion:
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
        self.signature = str(Signature(PANEL, "calibrated", judge_hash=digest(signed_fields(calibration))))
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
            self._raters_by_term[term, language] = self._member_for(term, language).rater
        return self._raters_by_term[term, language]

    def _member_for(self, term: Term, language: str) -> ResolvedJudge:
        """Returns the member with the term's signature. Weights mean nothing for any other judge."""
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
        blank = Question(item.example, criterion, item.system).rating(self.rater)._replace(signature=self.signature)
        total = fit.intercept + fit.length_weight * length_feature(item.example.responses[item.system])
        for term in fit.terms:
            repeats = member_ratings[self._rater_for(term, item.example.language), term.criterion]
            verdict = mean(rating.value for rating in repeats)
            if verdict is None:
                return blank._replace(failure=repeats[0].failure)
            total += term.weight * verdict
        return blank._replace(value=float(min(max(total, criterion.low), criterion.high)))
