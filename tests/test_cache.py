"""Concurrent requests for one cache key share a computation."""

import time
from concurrent.futures import ThreadPoolExecutor

from mosaic.cache import ComputeCache


def build_slow_computation(divisors):
    def compute_reciprocal():
        time.sleep(0.05)  # so that the requests overlap
        return 1 / divisors.pop()

    return compute_reciprocal


def test_concurrent_requests_share_one_computation():
    cache, divisors = ComputeCache(2), [1, 2, 4]
    with ThreadPoolExecutor(3) as pool:
        values = list(pool.map(cache, ["key"] * 3, [build_slow_computation(divisors)] * 3))
    assert values == [0.25] * 3
    assert divisors == [1, 2]


def test_a_waiting_thread_computes_the_value_if_the_first_fails():
    cache, divisors = ComputeCache(2), [1, 2, 0]
    with ThreadPoolExecutor(3) as pool:
        futures = [pool.submit(cache, "key", build_slow_computation(divisors)) for _ in range(3)]
    assert [future.result() for future in futures if not future.exception()] == [0.5, 0.5]
