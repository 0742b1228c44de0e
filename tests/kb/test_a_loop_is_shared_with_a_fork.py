import os

import pytest

from ruledex_kb.forks import map_groups, map_in_halves

ITEMS = range(5001)


def test_the_results_are_those_of_a_plain_map():
    assert map_in_halves(lambda n: n * n, ITEMS) == [n * n for n in ITEMS]


def test_a_fork_that_dies_loses_nothing():
    build = os.getpid()

    def die_in_the_fork(n):
        return n if os.getpid() == build else os._exit(1)

    assert map_in_halves(die_in_the_fork, ITEMS) == list(ITEMS)


def test_an_error_in_either_half_is_raised():
    for bad in (10, 11):
        with pytest.raises(ZeroDivisionError):
            map_in_halves(lambda n, bad=bad: 1 / (n - bad), ITEMS)


def test_the_largest_group_is_done_here_and_all_come_back_in_order():
    groups = [range(2000), range(9000), range(3000)]
    done = map_groups(lambda group: (len(group), os.getpid()), groups, len)
    assert [size for size, _ in done] == [2000, 9000, 3000]
    assert done[1][1] == os.getpid()
    assert map_groups(len, [], len) == []
