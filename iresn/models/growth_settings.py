"""From the arguments of `IRESN` to checked settings for growth."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from iresn.errors import InputError
from iresn.growth.settings import BlockSettings, GrowthSettings
from iresn.models.checks import (
    check_choice,
    check_count,
    check_not_negative,
    check_number,
    check_positive,
    check_share,
    is_auto,
    one_or_many,
)
from iresn.reservoir.neurons import ACTIVATIONS

MAX_NEURONS = 10_000
_SAMPLE_ROWS_TO_SHOW = 3000


def growth_settings(given: Mapping[str, Any]) -> GrowthSettings:
    patience, tolerance = given["patience"], given["tolerance"]
    settings = GrowthSettings(
        sizes=_sizes(given["subreservoir_size"], given["k_max"]),
        blocks=_block_settings(given),
        ridge_grid=ridge_grid(given["ridge"]),
        criterion=check_choice("criterion", given["criterion"], ("blocked", "loo")),
        penalize=check_choice("penalize", given["penalize"], ("reservoir", "all")),
        patience=None if patience is None else check_count("patience", patience, 1),
        tolerance=None if tolerance is None else check_positive("tolerance", tolerance),
        fold_gap=check_count("fold_gap", given["fold_gap"], 0),
        clear_gains=given["growth"] == "guided" and given["criterion"] == "blocked",
    )
    one_ridge = len(settings.ridge_grid or ()) == 1
    if one_ridge and patience is None and tolerance is None and given["growth"] == "random":
        # Nothing is chosen, so the sample only serves the curves in the history.
        rows = max(_SAMPLE_ROWS_TO_SHOW, 10 * sum(settings.sizes))
        return replace(settings, fixed=True, sample_rows=min(rows, settings.sample_rows))
    return settings


def ridge_grid(ridge: Any) -> tuple[float, ...] | None:
    if ridge is None or is_auto(ridge):
        return None
    return tuple(sorted({check_positive("ridge", value) for value in one_or_many("ridge", ridge)}))


def _sizes(subreservoir_size: Any, k_max: Any) -> tuple[int, ...]:
    count = check_count("k_max", k_max, 0)
    given = one_or_many("subreservoir_size", subreservoir_size)
    sizes = [check_count("subreservoir_size", size, 1) for size in given]
    repeated = given[0] is subreservoir_size
    neurons = sizes[0] * count if repeated else sum(sizes[:count])
    if neurons > MAX_NEURONS:
        raise InputError(
            f"subreservoir_size and k_max ask for {neurons:,} neurons; the limit is "
            f"{MAX_NEURONS:,}."
        )
    return tuple(sizes * count if repeated else sizes[:count])


def _block_settings(given: Mapping[str, Any]) -> BlockSettings:
    singular_values, input_scale = given["singular_values"], given["input_scale"]
    bias, leak = given["bias"], given["leak"]
    return BlockSettings(
        None if is_auto(singular_values) else _singular_values(singular_values),
        None if is_auto(input_scale) else check_positive("input_scale", input_scale),
        None if is_auto(bias) else check_not_negative("bias", bias),
        None if is_auto(leak) else check_share("leak", leak),
        check_choice("activation", given["activation"], ACTIVATIONS),
    )


def _singular_values(given: Any) -> tuple[float, float]:
    rule = "between 0 and 1, which is what guarantees the echo state property"
    ends = [
        check_number("singular_values", value, lambda s: 0 < s < 1, rule)
        for value in one_or_many("singular_values", given)
    ]
    if len(ends) > 2 or ends[0] > ends[-1]:
        raise InputError(f"singular_values is {given!r}; give one number, or (lowest, highest).")
    return ends[0], ends[-1]
