"""An analysis as questions with plain answers, and its view on the terminal."""

from collections.abc import Mapping
from math import isnan, nan

from ordframe.analysis import Analysis, OrderTest, Standing
from ordframe.analysis.candidates import BASELINE
from ordframe.analysis.result import SIGNIFICANCE, Survey
from ordframe.errors import counted, excerpt, listing
from ordframe.evaluation.folds import ALL
from ordframe.evaluation.plugin import find_metric
from ordframe.report import detection
from ordframe.report.console import literal, say, show_section, stdout
from ordframe.report.prose import Section, metric_text, p_text, score_text

ORDER_QUESTION = "Are the classes ordered?"
_MEANINGS = {
    "one-vs-all": "fits a model for each class",
    "frank-hall": "fits one for each step of the order",
    "local": "does that on the nearest rows alone",
    "lwl": "fits a model on the nearest rows alone",
    "auto": "blends several models",
    "forest": "averages many trees",
    "boosting": "adds trees that correct each other",
}
_VERDICTS = {"win": "helped", "loss": "hurt", "tie": "unclear"}


def summary(analysis: Survey) -> str:
    """Return the size of the task in one line."""
    groups = f" in {counted(analysis.groups, 'group')}" if analysis.groups else ""
    n_classes = len(analysis.detection.classes) if analysis.detection else 2
    return (
        f"{counted(analysis.rows, 'row')}{groups}, {counted(analysis.features, 'feature')}, "
        f"{n_classes} classes in the column {excerpt(analysis.target)}"
    )


def warning_sections(analysis: Survey) -> list[Section]:
    """Return the reasons, if there are any, why all the findings may be too good."""
    leak = [_leak_section(analysis)] if analysis.suspects else []
    return leak + [Section("Are the rows independent?", text) for text in analysis.group_advice]


def _leak_section(analysis: Survey) -> Section:
    names, best = listing(analysis.suspect_columns), analysis.best_without_suspects
    is_one = len(analysis.suspects) == 1
    least = score_text(min(analysis.suspects.values()), "accuracy")
    alone = (
        f"{names} alone is right for" if is_one else f"Each of {names} alone is right for at least"
    )
    without = (
        f"Without {'it' if is_one else 'them'}, the best model ({best.name}) is right for "
        f"{score_text(best.accuracy, 'accuracy')}."
        if best
        else "There is no other column to predict from."
    )
    advice = (
        "If the class was worked out from such a column, or the column is filled in only once the "
        "class is known, the findings below are too good: run this again with --ignore. If it is a "
        "fair measurement, name it with --keep. Check the other columns too: some may stem from "
        "the same source."
    )
    title = "Does a column give the class away?"
    return Section(title, f"Probably: {alone} {least} of rows. {without}", [advice])


def order_section(analysis: Survey) -> Section:
    found = analysis.detection
    if found is None:
        return Section(
            ORDER_QUESTION, "Two classes have no order to find: that takes at least three."
        )
    headline, *sentences = detection.sentences(found)
    if found.is_finding and found.declared is None:  # A page's summary shows the headline alone.
        headline += " It may run either way."
    return Section(ORDER_QUESTION, headline, sentences, notes=detection.definition(found))


def models_section(analysis: Analysis) -> Section:
    best, metric = analysis.best, analysis.settings.metric
    others = [] if metric == "accuracy" else ["accuracy"]
    others += [] if metric == "mae" or best.mae is None else ["mae"]
    rows = [
        [
            each.name,
            "yes" if each.uses_order else "no",
            score_text(each.score, metric),
            " to ".join(score_text(end, metric) for end in each.interval),
            *(score_text(getattr(each, other), other) for other in others),
        ]
        for each in analysis.ranking
    ]
    leak = (
        f" That is with the help of {listing(analysis.suspect_columns)}."
        if analysis.suspects
        else ""
    )
    doubt = "" if analysis.beats_guessing else " That is not clearly better than guessing."
    header = ["model", "uses order", metric_text(metric), "95% interval", *map(metric_text, others)]
    return Section(
        "Which model is best?",
        f"{best.name} ranks first, and {_feat(best, metric)}.{leak}{doubt}",
        [*_lead(analysis), *_doubtful_ranks(analysis)],
        table=[header, *rows],
        text_columns=2,
        marked={0},
        notes=_glossary(analysis),
    )


def classes_section(analysis: Analysis) -> Section:
    recall = {label: share for label, share in analysis.recall.items() if not isnan(share)}
    precision, model = analysis.precision, analysis.best.name
    worst = min(recall, key=recall.__getitem__)
    if analysis.never_predicted:
        answer = f"{model} never predicts {listing(analysis.never_predicted)}."
    elif missed := [label for label, share in recall.items() if share == 0]:
        answer = f"{model} finds no row of {listing(missed)}."
    elif recall[worst] < 1:
        answer = (
            f"{model} predicts every class. It finds {excerpt(worst)} least often, in "
            f"{score_text(recall[worst], 'accuracy')} of the rows that have it."
        )
    else:
        answer = f"{model} finds every row of every class."
    rows = [
        [label, score_text(share, "accuracy"), score_text(precision[label], "accuracy")]
        for label, share in recall.items()
    ]
    return Section(
        "How well is each class predicted?",
        answer,
        table=[["class", "recall", "precision"], *rows],
        marked={at for at, label in enumerate(recall) if recall[label] == 0},
        notes=[
            "Recall is the share of a class's rows that the model finds. Precision is how often "
            "the model is right when it predicts that class."
        ],
    )


def benefit_section(analysis: Analysis) -> Section:
    title, tests = "Did using the order help?", analysis.order_tests
    if not tests:
        return Section(title, "With two classes, no model can gain from an order.")
    rows = [
        [
            test.learner,
            metric_text(test.metric),
            _VERDICTS[test.outcome],
            score_text(test.against_plain.difference, test.metric, "+"),
            score_text(
                rival.difference if (rival := test.against_one_vs_all) else nan, test.metric, "+"
            ),
            p_text(test.p_value),
        ]
        for test in tests
    ]
    return Section(
        title,
        _benefit(tests),
        [*_gains_without_credit(tests), *_untested_winner(analysis)],
        table=[["learner", "metric", "the order", "vs plain", "vs one-vs-all", "p"], *rows],
        text_columns=3,
        marked={place for place, test in enumerate(tests) if test.outcome != "tie"},
        notes=[
            "Each learner with the order (frank-hall) is set against itself without: plain, and "
            "one-vs-all. The order counts as helping only if it beats both. For logistic, the form "
            "with the order is ordinal-logistic." + _more_runs(analysis)
        ],
    )


def method(analysis: Analysis) -> list[str]:
    """Return sentences on how the results came about, and on what was set aside."""
    settings, table = analysis.settings, analysis.comparison
    sentences = []
    if analysis.rows_compared < analysis.rows:
        sentences.append(
            f"The models were compared on a random sample of {analysis.rows_compared:,} of the "
            f"{analysis.rows:,} rows, in the classes' proportions; --max-rows sets its size. "
            "Trained on all rows they may do better."
            + (" The order was detected on all rows." if analysis.detection else "")
        )
    sentences += _order_used(analysis)
    sentences.append(
        f"The ranking comes from {counted(table.runs, 'run')} of {table.folds}-fold "
        f"cross-validation, with seed {settings.seed}."
    )
    if analysis.groups and settings.folds in (table.folds, ALL):
        sentences.append(
            "The folds keep each group whole, so every score is for groups that the model had not "
            "seen. The intervals and tests count groups."
        )
    if analysis.order_tests:
        sentences.append(
            f"The order was tested on {counted(analysis.test_runs, 'run')}, by the corrected "
            f"resampled t-test with Holm's correction, at the {SIGNIFICANCE:.0%} level."
        )
    notes = [note for note in analysis.notes if note not in analysis.group_advice]
    return [*sentences, *map(str, analysis.comparison.failures), *notes]


def show_survey(survey: Survey) -> None:
    """Print what is known before the models are ranked."""
    say(f"{survey.dataset}: {summary(survey)}", "bold")
    for section in (*warning_sections(survey), order_section(survey)):
        show_section(section)


def show_ranking(analysis: Analysis) -> None:
    show_section(models_section(analysis))
    show_section(classes_section(analysis))


def show_ending(analysis: Analysis, commands: Mapping[str, str]) -> None:
    """Print the last answer, the method, and the commands to run next under their titles."""
    show_section(benefit_section(analysis))
    say()
    say("How this was done", "bold cyan")
    for sentence in method(analysis):
        say(sentence, "dim")
    for title, command in commands.items():
        say()
        say(title, "bold cyan")
        stdout.print(literal(command), soft_wrap=True)  # Unbroken, for pasting.


def _glossary(analysis: Analysis) -> list[str]:
    """Explain the terms that the ranking uses."""
    used = {each.name.partition(":")[0] for each in analysis.ranking}
    terms = "; ".join(f"{term} {meaning}" for term, meaning in _MEANINGS.items() if term in used)
    rank_error = "Rank error is how many classes a prediction is off, on average."
    return [*([] if analysis.best.mae is None else [rank_error]), f"In the names, {terms}."]


def _feat(standing: Standing, metric: str) -> str:
    """Say how well a model did, by the metric that the ranking and its tests go by."""
    score = score_text(standing.score, metric)
    if metric == "accuracy":
        return f"is right for {score} of unseen rows"
    return f"scores {score} in {metric_text(metric)}"


def _doubtful_ranks(analysis: Analysis) -> list[str]:
    metric = analysis.settings.metric
    if analysis.order_source is None or analysis.best.mae is not None:
        return []
    order = detection.chain_text(analysis.classes)
    doubt = f"Here {metric_text(metric)} follows an order that the data do not support: {order}."
    return [doubt] if find_metric(metric).uses_order else []


def _lead(analysis: Analysis) -> list[str]:
    """Say how far the best model is ahead of guessing, and of the others."""
    best, *others = analysis.ranking
    if best.name == BASELINE:
        return ["It always gives the same answer, so no model learned anything of use."]
    guess = next(each for each in others if each.name == BASELINE)
    feat = _feat(guess, analysis.settings.metric)
    answer = "the commonest class" if guess.model == BASELINE else "one and the same class"
    guessing = f"Always guessing {answer} ({BASELINE}) {feat}"
    if not analysis.beats_guessing:
        return [f"{guessing}, and the lead over that may be chance."]
    low, high = best.interval
    close = [each.name for each in others if low <= each.score <= high]
    rivals = f"{close[0]} scores" if len(close) == 1 else f"{len(close)} other models score"
    narrow = f"It is a close race: {rivals} within the winner's 95% interval."
    return [f"{guessing}.", *([narrow] if close else [])]


def _benefit(tests: list[OrderTest]) -> str:
    helped, hurt = (
        " and ".join(dict.fromkeys(test.learner for test in tests if test.outcome == outcome))
        for outcome in ("win", "loss")
    )
    if helped and hurt:
        return f"In part: the order significantly helped {helped}, but hurt {hurt}."
    if helped:
        return f"Yes: the order significantly helped {helped}."
    if hurt:
        return f"No: the order helped no learner significantly, and it hurt {hurt}."
    return "Not measurably: the order made no significant difference to any learner."


def _more_runs(analysis: Analysis) -> str:
    if analysis.test_runs == analysis.comparison.runs:
        return ""
    return f" These differences are over {analysis.test_runs} runs, so the ranking's may differ."


def _gains_without_credit(tests: list[OrderTest]) -> list[str]:
    """Explain a large gain over the plain learner that the verdict does not put down to order."""
    helped = {test.learner for test in tests if test.outcome == "win"}
    return [
        f"frank-hall:{test.learner} beats plain {test.learner}, but not one-vs-all:{test.learner}, "
        "which knows no order."
        for test in tests
        if test.metric == tests[0].metric
        and test.learner not in helped
        and test.against_one_vs_all
        and test.against_plain.outcome == "win" != test.against_one_vs_all.outcome
    ]


def _untested_winner(analysis: Analysis) -> list[str]:
    best = analysis.best
    if analysis.order_helped or not (best.uses_order and analysis.beats_guessing):
        return []
    return [
        f"The best model, {best.name}, does use the order, but may owe its lead to other things."
    ]


def _order_used(analysis: Analysis) -> list[str]:
    found = analysis.detection
    if found is None:
        return []
    if analysis.order_source == "declared":
        which = "declared" if analysis.settings.order is None else "given"
        return [f"The models used the {which} order."]
    detected = "models detected their order in each training fold, never from test rows."
    if found.contradicts_declared:
        return [
            f"Since the data contradict the declared order, the {detected} "
            "To use one order throughout, and see rank errors, list it with --order."
        ]
    return [f"The {detected}"]
