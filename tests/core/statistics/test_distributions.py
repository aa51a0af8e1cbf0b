import pytest
from scipy.stats import binomtest, t

from goldspan.core.statistics.rates import rate
from goldspan.core.statistics.student import t_critical


@pytest.mark.parametrize("total", [1, 2, 7, 40, 100_000])
def test_wilsons_interval_is_scipys(total):
    for count in {0, 1, total // 3, total - 1, total}:
        expected = binomtest(count, total).proportion_ci(method="wilson")
        assert rate(count, total).interval == pytest.approx(tuple(expected), abs=1e-12)


@pytest.mark.parametrize("degrees", [1, 2, 3, 19, 20, 101, 5000, 100_000])
def test_the_critical_t_is_scipys(degrees):
    assert t_critical(degrees) == pytest.approx(t.ppf(0.975, degrees), rel=1e-8)
