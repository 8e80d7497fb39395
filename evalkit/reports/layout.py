"""Lay out one model's findings as sentences and tables."""

import math

from evalkit._display.tables import MAX_ROW_COUNT, Table, describe_truncation, format_count, format_value
from evalkit._validation.labels import format_labels
from evalkit._validation.undefined import METRIC_TITLES
from evalkit.metrics.averages import PerClass
from evalkit.metrics.counts import Counts
from evalkit.stats.comparison import format_interval
from evalkit.stats.estimates import Estimate

from .document import Section
from .findings import Estimates, Findings
lazy from .figures import render_images


def build_section(report: Findings) -> Section:
    sample = f"{report.cases:,} cases" + f" in {report.groups:,} groups" * (report.groups < report.cases)
    subject = "Every class is reported." if report.positive is None else f"The positive class is {report.positive!r}."
    title = "Pitfalls"
    items = [f"{pitfall.text} See lesson {pitfall.lesson}." for pitfall in report.pitfalls]
    if not items:
        title = "No pitfall found"
        items = ["The numbers cannot show whether the test cases were new to the model, or typical."]
    tables = [_build_metric_table(report)]
    if report.matrix:
        tables.insert(0, report.matrix.to_table())
    elif report.sweep:
        tables.append(report.sweep.to_table())
    if report.class_estimator and report.has_class_table:
        tables.append(_build_class_table(report, report.class_estimator.classes))
    if report.subgroups:
        tables.append(_build_subgroup_table(report))
    notes = [f"{sample}. {subject}", *describe_columns(report), *report.notes]
    return Section("", report.verdict, notes, title, items, tables, lambda: render_images(report))


def describe_columns(report: Findings) -> list[str]:
    if not report.columns:
        return []
    unused = format_labels(report.unused_columns, 12) if report.unused_columns else "none"
    roles = ", ".join(f"{role} from {name!r}" for role, name in report.columns.items())
    return [f"Read {roles}. Unused columns: {unused}."]


def _build_metric_table(report: Findings) -> Table:
    rows = [
        (METRIC_TITLES[name], value, format_interval(low, high), baseline, meaning)
        for name, ((value, low, high), baseline, meaning) in report.measures.items()
    ]
    baselines = []
    if report.matrix:
        baselines.append(f"always answers {report.majority!r}")
    if report.set_estimator:
        baselines.append("always answers with the commonest set")
    if report.sweep:
        baselines.append("gives every case the same score")
    notes = [f"The baseline does nothing: it {', and '.join(baselines)}."]
    if report.matrix and report.positive is not None:
        counts = report.matrix.counts(report.positive)
        all_flagged = Counts(tp=counts.tp + counts.fn, fp=counts.fp + counts.tn + counts.invalid, fn=0, tn=0)
        notes.append(f"For F1 the rival is flagging everything, which scores {format_value(all_flagged.f1)}.")
    return Table("Metrics", ["metric", "value", "95% interval", "baseline", "meaning"], rows, notes)


def _build_class_table(report: Findings, classes: PerClass) -> Table:
    def format_cells(estimates: Estimates) -> list[str]:
        return [_format_estimate(estimates[name]) for name in ("precision", "recall", "f1")]

    rows = [
        (label, *format_cells(report.classes[label]), format_count(size))
        for label, size in zip(classes.labels, classes.actual, strict=True)
    ]
    notes = describe_truncation(len(rows), "classes, those with the lowest F1")
    if notes:
        rows = [rows[index] for index in classes.counts.f1.argsort(kind="stable")[:MAX_ROW_COUNT]]
    total = format_count(classes.total)
    rows += [(f"{average} average", *format_cells(estimates), total) for average, estimates in report.averages.items()]
    header = ["class", "precision", "recall", "F1", "tests" if report.cases < report.rows else "cases"]
    return Table("Each class against the rest, with 95% intervals", header, rows, notes)


def _build_subgroup_table(report: Findings) -> Table:
    rows = [
        (name, row_count, *map(_format_estimate, estimates.values())) for name, row_count, estimates in report.subgroups
    ]
    titles = [METRIC_TITLES[name] for name in report.subgroups[0].estimates]
    return Table("Each subgroup, with 95% intervals", ["subgroup", "rows", *titles], rows)


def _format_estimate(estimate: Estimate) -> str:
    value, low, high = estimate
    return format_value(value) if math.isnan(low) else f"{format_value(value)} ({format_interval(low, high)})"
