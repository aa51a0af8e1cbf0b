from unittest import mock

from goldspan.core.model.retry import Attempts, FailureStreak


def waits(*headers):
    stop = mock.Mock(**{"wait.return_value": False})
    attempts = Attempts(len(headers) - 1, stop)
    for number in attempts:
        if headers[number] is not None:
            attempts.back_off(headers[number])
    return [call.args[0] for call in stop.wait.call_args_list]


def test_a_wait_follows_the_header_within_a_limit_and_none_follows_the_last_try():
    assert waits("2", "1.5", "9999", None, "7") == [0, 2, 1.5, 60, 0]


def test_waits_double_without_a_usable_header():
    _, first, second = waits("", "tomorrow", "")
    assert 0.375 <= first <= 0.5 and 0.75 <= second <= 1


def test_only_failures_in_a_row_stop_the_tries():
    streak = FailureStreak(2)
    for failed in (True, False, True):
        streak.record(failed=failed)
    assert list(Attempts(1, streak.stop)) == [0, 1]
    streak.record(failed=True)
    assert list(Attempts(1, streak.stop)) == []
