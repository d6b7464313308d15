from kotokura.report.results import Result


def result_of(warehouse, outcomes):
    return Result(outcomes)
