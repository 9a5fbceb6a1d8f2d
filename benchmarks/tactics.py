"""Win At Chess and matetrack's mates, with every line and every mate score checked."""

import argparse
import sys

import harness

from chesscore.search import Result, Searcher
from chesscore.search._review.problems import Problem, read_problems

SECONDS = 0.1


def check(problem: Problem, result: Result) -> None:
    problem.board.variation_san(result.pv)  # raises for an illegal move
    found = result.score.relative.mate()
    if problem.mate and found is not None and found / problem.mate < 1:
        sys.exit(f"line {problem.line}: mate in {found}, but the known mate is in {problem.mate}")


def solve(problem: Problem) -> Result:
    mate = problem.mate if 0 < (problem.mate or 0) <= 50 else None
    result = Searcher().search(
        problem.board, time=SECONDS, mate=mate, callback=lambda early: check(problem, early)
    )
    check(problem, result)
    return result


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    rows = []
    for name in ("wac.epd", "mates2000.epd"):
        problems, faults = read_problems(harness.data_file(f"tactics/{name}"))
        print(*faults, sep="\n", file=sys.stderr)
        results = [solve(problem) for problem in problems]
        solved = sum(map(Problem.is_solved_by, problems, results))
        mates = sum(result.score.is_mate() for result in results)
        rows.append([f"`{name}`", str(len(problems)), str(solved), str(mates)])
    table = harness.table(["Suite", "Positions", "Solved", "Mates reported"], rows)
    print(table, harness.setting([]), sep="\n\n")


if __name__ == "__main__":
    main()
