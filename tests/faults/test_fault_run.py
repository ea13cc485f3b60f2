import pytest

from tests.faults import patches
from tests.faults.checker import PROMISES, check
from tests.faults.cluster import Cluster
from tests.faults.forgeries import FORGERIES
from tests.faults.history import History
from tests.faults.report import report
from tests.faults.run import run_seed

pytestmark = pytest.mark.timeout(900)

SEEDS_TO_A_CLUSTER = 10


async def passing(cluster, seed):
    history, path = await run_seed(cluster, seed)
    findings = check(history)
    assert not findings, f"Seed {seed} {report(history, findings, path)}"
    return path


async def test_the_promises_hold_through_faults_and_the_checker_would_notice_if_not(tmp_path):
    async with Cluster.running(tmp_path) as cluster:
        path = await passing(cluster, 0)

    assert {promise for promise, _, _ in FORGERIES} >= PROMISES.keys()
    for promise, evidence, forge in FORGERIES:
        forge(history := History.load(path))
        found = [finding.evidence for finding in check(history) if finding.promise == promise]
        assert any(evidence in each for each in found), (forge.__name__, found)


def test_what_the_sabotage_replaces_is_still_there():
    for seam, _ in patches.SABOTAGE.values():
        assert callable(getattr(*patches.find(seam)))


@pytest.mark.full
@pytest.mark.timeout(3_600)
@pytest.mark.parametrize("first", range(1, 51, SEEDS_TO_A_CLUSTER))
async def test_fifty_seeds(tmp_path, first):
    async with Cluster.running(tmp_path) as cluster:
        for seed in range(first, first + SEEDS_TO_A_CLUSTER):
            await passing(cluster, seed)


@pytest.mark.full
@pytest.mark.parametrize(
    ("sabotage", "promise"),
    [("gate", "No stale word"), ("fencing", "One owner"), ("replay", "Nothing acknowledged is lost")],
)
async def test_a_sabotaged_run_breaks_the_promise_that_depends_on_it(tmp_path, sabotage, promise):
    async with Cluster.running(tmp_path, sabotage) as cluster:
        history, path = await run_seed(cluster, 1)

    findings = check(history)
    broken = {finding.promise for finding in findings} & PROMISES.keys()
    # With no gate, a reply also passes for an answer to requests that its author never saw.
    in_consequence = {"No lost request"} if sabotage == "gate" else set()
    assert broken - in_consequence == {promise}, report(history, findings, path)
