"""Both studies on generated data."""

from collections.abc import Callable

from kotokura.api.calls import public
from kotokura.etl.running.progress import Progress, silent
from kotokura.report.results import Result
from kotokura.warehouse import Outcome, Warehouse


@public
def demo(
    warehouse: Warehouse,
    *,
    replace: bool = False,
    progress: Progress = silent,
    on_stage: Callable[[Result], None] | None = None,
) -> Result:
    """Run both studies offline on generated data. Printed, the result gives each claim's verdict.

    The warehouse must hold no real data. `replace` computes again what older rules made.
    `on_stage` is called with the result of each stage, as soon as it is stored.
    """
    warehouse.check_open(write=True)
    from kotokura.etl.example.demo import run_demo
    from kotokura.report.demo import digest, stage

    steps: list[Outcome] = []

    def tell(outcomes: list[Outcome]) -> None:
        steps.extend(outcomes)
        if on_stage:
            on_stage(stage(warehouse, outcomes))

    run_demo(warehouse, tell, replace=replace, progress=progress)
    return digest(warehouse, steps)
